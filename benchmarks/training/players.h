// The expert, as in bot/players/expert.py, and the opponents that it practises against.
#pragma once
#include <tuple>

#include "network.h"

constexpr int DISCARDS_WEIGHED = 6, DISCARDS_AFTER_TAKING = 3, MOST_DEADWOOD_GIVEN_UP = 12;

struct Discard {
  int left, card;
};

// The legal discards, least deadwood left first and then highest rank first.
inline std::vector<Discard> discards(Hand hand, int locked) {
  std::vector<Discard> found;
  found.reserve(11);
  EACH_CARD(card, hand) if (int(card) != locked) found.push_back({deadwood(hand ^ bit(card)), int(card)});
  std::sort(found.begin(), found.end(), [](Discard a, Discard b) {
    return std::tuple(a.left, -(a.card % 13), a.card) < std::tuple(b.left, -(b.card % 13), b.card);
  });
  return found;
}

inline std::vector<Discard> shortlist(Hand hand, int locked, size_t most) {
  auto found = discards(hand, locked);
  while (found.size() > most || found.back().left > found[0].left + MOST_DEADWOOD_GIVEN_UP) found.pop_back();
  return found;
}

struct Option {
  Action action;
  Head head;
  float value;
  Inputs inputs;
};

// The options worth weighing, best first. With `wild`, the unpromising ones too.
inline std::vector<Option> weigh(const Table& table, const Reading& reading, const Network& network, bool wild) {
  Hand hand = table.seats[table.turn].hand;
  int limit = table.rules.knock_limit, locked = table.drawn ? table.locked : table.upcard();
  std::vector<Option> options;
  options.reserve(12);
  Inputs inputs = {};
  describe_situation(table, reading, inputs);
  if (!table.drawn) {
    describe_hand(hand, reading, limit, inputs);
    options.push_back({{STOCK}, DRAW_BLIND, network.rate(inputs)[DRAW_BLIND], inputs});
    if (table.stock_only) return options;
  }
  Hand full = table.drawn ? hand : hand | bit(locked);
  auto found = wild ? discards(full, locked)
                    : shortlist(full, locked, table.drawn ? DISCARDS_WEIGHED : DISCARDS_AFTER_TAKING);
  if (!found[0].left) return {{table.drawn ? Action{KNOCK, found[0].card} : Action{TAKE}, GIN, 0, inputs}};
  if (!table.drawn && !wild && found[0].left >= deadwood(hand) && !(fitting(hand) >> locked & 1)) return options;
  for (auto [left, card] : found) {
    describe_hand(full ^ bit(card), reading, limit, inputs);
    describe_discard(card, reading, inputs);
    auto values = network.rate(inputs);
    options.push_back({table.drawn ? Action{DISCARD, card} : Action{TAKE}, PLAY_ON, values[PLAY_ON], inputs});
    if (left <= limit && card == found[0].card)
      options.push_back({table.drawn ? Action{KNOCK, card} : Action{TAKE}, KNOCK_NOW, values[KNOCK_NOW], inputs});
  }
  auto best = std::max_element(options.begin(), options.end(), [](auto& a, auto& b) { return a.value < b.value; });
  std::swap(options[0], *best);
  return options;
}

enum Style { GREEDY, KNOCKER, WAITER, EXPERT };

// Takes what melds or lets it knock, throws its highest unmatched card, and knocks at once.
inline Action greedy(const Table& table) {
  Hand hand = table.seats[table.turn].hand;
  if (table.drawn) {
    Discard best = discards(hand, table.locked)[0];
    return {best.left <= table.rules.knock_limit ? KNOCK : DISCARD, best.card};
  }
  Hand full = hand | bit(table.upcard());
  bool takes = !(unmatched(full) >> table.upcard() & 1) || burden_after_discard(full) >> 4 <= table.rules.knock_limit;
  return {takes && !table.stock_only ? TAKE : STOCK};
}

// Keeps promising cards and minds what the next player wants. It knocks with `knocks_with` or less.
inline Action sound(const Table& table, const Network& network, int knocks_with) {
  Hand hand = table.seats[table.turn].hand;
  int limit = std::min(knocks_with, table.rules.knock_limit);
  if (!table.drawn) {
    Hand full = hand | bit(table.upcard());
    int now = burden(hand), next = burden_after_discard(full);
    bool cheap = knocks_with && (next >> 4 <= limit || (now - next) >> 4 >= 7 && value_of(table.upcard()) <= 2);
    return {!table.stock_only && next < now && ((next & 15) < (now & 15) || cheap) ? TAKE : STOCK};
  }
  auto found = shortlist(hand, table.locked, DISCARDS_WEIGHED);
  if (found[0].left <= limit) return {KNOCK, found[0].card};
  Reading reading(table, network.clues);
  std::pair<float, int> best{1e9, 0};
  for (auto [left, card] : found) {
    Inputs inputs;
    describe_hand(hand ^ bit(card), reading, limit, inputs);
    float score = knocks_with ? left - 8 * inputs[GAIN_INPUT]
                              : 0.2f * left + 30 * inputs[UNMATCHED_INPUT] - 10 * inputs[MELDING_INPUT];
    best = std::min(best, {score + 6 * reading.wanted[card], card});
  }
  return {DISCARD, best.second};
}

inline Action choose(Style style, const Table& table, const Network& network) {
  if (style == GREEDY) return greedy(table);
  if (style == EXPERT) return weigh(table, Reading(table, network.clues), network, false)[0].action;
  return sound(table, network, style == KNOCKER ? 30 : 0);
}
