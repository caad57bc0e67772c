// What the next player probably holds. The twin of bot/players/reading.py.
#pragma once
#include <cmath>

#include "table.h"

constexpr int CLUES = 5, RUN_CLUES = 0, SET_CLUES = 256, RANK_CLUES = 320, LIVE_CLUES = 398, TAKE_CLUES = 830;
constexpr int CLUE_ROWS = 839;
// Columns: an unseen card is held, or held unmatched; an own card is wanted, or can be laid off.
using ClueWeights = float[CLUE_ROWS][4];

struct Reading {
  Hand unseen, own;
  short clues[52][CLUES];
  float odds[52][2];  // Before the held cards are scaled to their known number.
  float draw[52], spare[52], wanted[52], lay_off[52];
  float rival_deadwood = 0, rival_unmatched = 0;

  Reading(const Table& table, const ClueWeights& weights) {
    const Seat& rival = table.seats[table.left_of(table.turn)];
    own = table.seats[table.turn].hand | (table.drawn ? 0 : bit(table.upcard()));
    unseen = DECK & ~own;
    for (int index = 0; index < table.pile_count; index++) unseen &= ~bit(table.pile[index]);
    for (int seat = 0; seat < table.rules.seats; seat++) unseen &= ~table.seats[seat].taken;
    find_clues(rival);

    float held = 0, in_stock = 0;
    EACH_CARD(card, unseen | own) {
      for (int column = 0; column < 2; column++) {
        float sum = 0;
        for (int clue : clues[card]) sum += weights[clue][column + 2 * (own >> card & 1)];
        odds[card][column] = 1 / (1 + std::exp(-sum));
      }
    }
    EACH_CARD(card, own) wanted[card] = odds[card][0], lay_off[card] = odds[card][1];
    EACH_CARD(card, unseen) held += odds[card][0];
    float scale = (table.rules.hand_size - count(rival.taken)) / held;
    std::fill(draw, draw + 52, 0.f);
    std::fill(spare, spare + 52, 0.f);
    EACH_CARD(card, unseen) {
      in_stock += draw[card] = std::max(1 - scale * odds[card][0], 0.02f);
      spare[card] = odds[card][1];
      rival_unmatched += spare[card], rival_deadwood += spare[card] * value_of(card);
    }
    EACH_CARD(card, unseen) draw[card] /= in_stock;
  }

  // One step of logistic regression towards the hand that the rival really holds.
  void learn(Hand rival, ClueWeights& weights, float rate) const {
    Hand loose = unmatched(rival), melded = rival ^ loose, runs = in_runs(melded);
    Hand open = above(runs) | below(runs) | ranks_held(melded, 3), fits = fitting(rival);
    int before = burden(rival);
    EACH_CARD(card, unseen | own) {
      bool mine = own >> card & 1, truth[2] = {bool(rival >> card & 1), bool(loose >> card & 1)};
      if (mine) truth[0] = fits >> card & 1 && burden(rival | bit(card)) <= before, truth[1] = open >> card & 1;
      for (int column = 0; column < 2; column++)
        for (int clue : clues[card]) weights[clue][column + 2 * mine] += rate * (truth[column] - odds[card][column]);
    }
  }

 private:
  static int neighbours(Hand hand, int card) {
    int window = (hand >> card / 13 * 13 & SUIT) << 2 >> card % 13;
    return window & 3 | window >> 1 & 12;
  }

  void find_clues(const Seat& rival) {
    Hand possible = unseen | rival.taken, shunned = rival.shunned & ~possible;
    int shares[52] = {}, lower[13] = {}, stage = std::min((rival.thrown + 1) / 2, 5);
    share_out_takes(rival.taken, possible, shares);
    for (int index = 0; index < rival.thrown; index++)
      for (int rank = rival.thrown_ranks[index] + 1; rank < 13; rank++) lower[rank]++;
    EACH_CARD(card, unseen | own) {
      int rank = card % 13, near = neighbours(possible, card);
      Hand mates = ACES << rank ^ bit(card);
      int runs = std::min(((near & 3) == 3) + ((near & 6) == 6) + ((near & 12) == 12), 2);
      int sets = std::max(count(mates & possible) - 1, 0);
      int height = 2 * std::min(lower[rank], 3) + (rival.thrown && rival.thrown_ranks[rival.thrown - 1] < rank);
      clues[card][0] = RUN_CLUES + 16 * near + neighbours(rival.taken | shunned, card);
      clues[card][1] = SET_CLUES + 16 * count(mates & rival.taken) + 4 * count(mates & shunned) + count(mates & unseen);
      clues[card][2] = RANK_CLUES + 13 * stage + rank;
      clues[card][3] = LIVE_CLUES + 72 * stage + 9 * height + 3 * runs + sets;
      clues[card][4] = TAKE_CLUES + std::min(shares[card], 8);
    }
  }

  void share_out_takes(Hand taken, Hand possible, int* shares) const {
    EACH_CARD(card, taken) {
      Hand touched[4], set = possible & ACES << card % 13;
      int likelihood[4], melds = 0, total = 0, rank = card % 13;
      auto add = [&](Hand meld, Hand open, int ways) {
        total += likelihood[melds] = count(meld & taken) > 1 ? 6 * ways : ways;
        touched[melds++] = meld & unseen | open & own;
      };
      for (int first = std::max(rank - 2, 0); first <= std::min(rank, 10); first++) {
        Hand run = 7ULL << (card - rank + first);
        if ((run & possible) == run) add(run, above(run) | below(run), 1);
      }
      if (count(set) >= 3) add(set, ACES << rank, count(set) == 4 ? 3 : 1);
      for (int meld = 0; meld < melds; meld++)
        EACH_CARD(other, touched[meld]) shares[other] += (8 * likelihood[meld] + total - 1) / total;
    }
  }
};
