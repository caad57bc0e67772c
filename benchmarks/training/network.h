// The weights, how they are learned, and their file. The twin of bot/players/network.py.
#pragma once
#include <cstdio>
#include <fstream>
#include <utility>

#include "features.h"

constexpr int FIRST = 64, SECOND = 16, HEADS = 3;
enum Head { PLAY_ON, KNOCK_NOW, DRAW_BLIND, GIN };  // Gin is always taken, so it needs no output.
constexpr float POINTS = 25;  // What an output of 1 is worth.

template <int In, int Out>
struct Layer {
  // The last row holds the biases.
  alignas(64) float weights[In + 1][Out] = {}, slopes[In + 1][Out] = {}, drift[In + 1][Out] = {},
                    spread[In + 1][Out] = {};

  void randomise(std::mt19937_64& random) {
    std::normal_distribution<float> normal(0, 1 / std::sqrt(In));
    for (auto& row : weights)
      for (float& weight : row) weight = normal(random);
  }

  void forward(const float* __restrict in, float* __restrict out, bool rectify) const {
    float sums[Out];
    std::copy(weights[In], weights[In] + Out, sums);
    for (int i = 0; i < In; i++)
      for (int o = 0; o < Out; o++) sums[o] += in[i] * weights[i][o];
    for (int o = 0; o < Out; o++) out[o] = rectify ? std::max(sums[o], sums[o] / 16) : sums[o];
  }

  void backward(const float* __restrict in, const float* __restrict errors, float* __restrict earlier) {
    for (int i = 0; i <= In; i++) {
      float input = i < In ? in[i] : 1;
      for (int o = 0; o < Out; o++) slopes[i][o] += input * errors[o];
    }
    for (int i = 0; earlier && i < In; i++) {
      float sum = 0;
      for (int o = 0; o < Out; o++) sum += weights[i][o] * errors[o];
      earlier[i] = in[i] > 0 ? sum : sum / 16;
    }
  }

  void adam_step(float rate) {
    for (int i = 0; i <= In; i++)
      for (int o = 0; o < Out; o++) {
        float slope = std::exchange(slopes[i][o], 0);
        drift[i][o] += 0.1f * (slope - drift[i][o]);
        spread[i][o] += 0.002f * (slope * slope - spread[i][o]);
        weights[i][o] -= rate * drift[i][o] / (std::sqrt(spread[i][o]) + 1e-3f);
      }
  }
};

struct Network {
  ClueWeights clues = {};
  Layer<INPUTS, FIRST> first;
  Layer<FIRST, SECOND> second;
  Layer<SECOND, HEADS> last;

  std::array<float, HEADS> rate(const Inputs& inputs) const {
    float a[FIRST], b[SECOND];
    std::array<float, HEADS> values;
    first.forward(inputs.data(), a, true), second.forward(a, b, true), last.forward(b, values.data(), false);
    return values;
  }

  void blame(const Inputs& inputs, Head head, float error) {
    float a[FIRST], b[SECOND], on_a[FIRST], on_b[SECOND], errors[HEADS] = {};
    errors[head] = error;
    first.forward(inputs.data(), a, true), second.forward(a, b, true);
    last.backward(b, errors, on_b), second.backward(a, on_b, on_a), first.backward(inputs.data(), on_a, nullptr);
  }

  void adam_step(float rate) { first.adam_step(rate), second.adam_step(rate), last.adam_step(rate); }

  template <class Visit>
  void each_table(Visit visit) {
    visit(clues), visit(first.weights), visit(second.weights), visit(last.weights);
  }

  // A table is written a column to a line, with an empty line after it.
  void save(const char* path) {
    FILE* file = std::fopen(path, "w");
    each_table([&](auto& table) {
      for (size_t column = 0; column < std::size(table[0]); column++)
        for (auto& row : table) std::fprintf(file, "%.4f%c", row[column], &row == std::end(table) - 1 ? '\n' : ' ');
      std::fputc('\n', file);
    });
    std::fclose(file);
  }

  bool load(const char* path) {
    std::ifstream file(path);
    each_table([&](auto& table) {
      for (size_t column = 0; column < std::size(table[0]); column++)
        for (auto& row : table) file >> row[column];
    });
    return bool(file);
  }
};
