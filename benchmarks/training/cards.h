// Hands as 52-bit masks, and their least deadwood. The twin of bot/players/shapes.py.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

using Hand = uint64_t;
constexpr Hand SUIT = 0x1FFF, DECK = (1ULL << 52) - 1;
constexpr Hand ACES = 1 | 1ULL << 13 | 1ULL << 26 | 1ULL << 39, KINGS = ACES << 12;

#define EACH_CARD(card, hand) \
  for (Hand left_ = (hand), card = 0; left_ && (card = __builtin_ctzll(left_), true); left_ &= left_ - 1)

inline Hand bit(int card) { return 1ULL << card; }
inline int count(Hand hand) { return __builtin_popcountll(hand); }
inline int value_of(int card) { return std::min(card % 13 + 1, 10); }
inline int burden_of(int card) { return 16 * value_of(card) + 1; }
inline Hand above(Hand hand) { return (hand & ~KINGS) << 1; }
inline Hand below(Hand hand) { return (hand & ~ACES) >> 1; }

inline Hand in_runs(Hand hand) {
  Hand middles = hand & above(hand) & below(hand);
  return middles | above(middles) | below(middles);
}

// Every card of the ranks that the hand holds at least `times` times, from 1 to 3.
inline Hand ranks_held(Hand hand, int times) {
  Hand c = hand & SUIT, d = hand >> 13 & SUIT, h = hand >> 26 & SUIT, s = hand >> 39;
  if (times == 1) return (c | d | h | s) * ACES;
  if (times == 2) return (c & d | h & s | (c | d) & (h | s)) * ACES;
  return (c & d & (h | s) | h & s & (c | d)) * ACES;
}

inline Hand fitting(Hand hand) {
  Hand up = above(hand), down = below(hand);
  return (up & down | up & above(up) | down & below(down) | ranks_held(hand, 2)) & ~hand;
}

struct SuitTables {
  short burden[SUIT + 1], relief[SUIT + 1];
  SuitTables() {
    for (Hand ranks = 0; ranks <= SUIT; ranks++) {
      burden[ranks] = 0;
      EACH_CARD(card, ranks & ~in_runs(ranks)) burden[ranks] += burden_of(card);
      relief[ranks] = -9999;
      EACH_CARD(card, ranks) relief[ranks] = std::max<int>(relief[ranks], burden[ranks] - burden[ranks ^ bit(card)]);
    }
  }
};
inline const SuitTables SUITS;

// Calls `visit` with what is left of the hand after each way of taking sets out of it.
template <class Visit>
void without_sets(Hand hand, Hand ranks, Visit visit) {
  if (!ranks) return visit(hand);
  Hand set = hand & (ranks & -ranks) * ACES, rest = ranks & ranks - 1;
  without_sets(hand, rest, visit);
  without_sets(hand ^ set, rest, visit);
  if (count(set) == 4) EACH_CARD(card, set) without_sets(hand ^ set ^ bit(card), rest, visit);
}

inline int run_burden(Hand hand) {
  return SUITS.burden[hand & SUIT] + SUITS.burden[hand >> 13 & SUIT] + SUITS.burden[hand >> 26 & SUIT] +
         SUITS.burden[hand >> 39];
}

inline int burden(Hand hand) {
  int least = 9999;
  without_sets(hand, ranks_held(hand, 3) & SUIT, [&](Hand rest) { least = std::min(least, run_burden(rest)); });
  return least;
}

inline int burden_after_discard(Hand hand) {
  int least = 9999;
  without_sets(hand, ranks_held(hand, 3) & SUIT, [&](Hand rest) {
    int relief = std::max({SUITS.relief[rest & SUIT], SUITS.relief[rest >> 13 & SUIT],
                           SUITS.relief[rest >> 26 & SUIT], SUITS.relief[rest >> 39]});
    least = std::min(least, run_burden(rest) - relief);
  });
  return least;
}

inline int deadwood(Hand hand) { return burden(hand) >> 4; }

// What the least arrangement leaves once its sets are out. Among equals, the lowest mask.
inline Hand best_rest(Hand hand) {
  std::pair<int, Hand> best{9999, 0};
  without_sets(hand, ranks_held(hand, 3) & SUIT, [&](Hand rest) { best = std::min(best, {run_burden(rest), rest}); });
  return best.second;
}

inline Hand unmatched(Hand hand) {
  Hand rest = best_rest(hand);
  return rest & ~in_runs(rest);
}

inline void lay_melds(Hand hand, std::vector<Hand>& table) {
  Hand rest = best_rest(hand), runs = in_runs(rest);
  EACH_CARD(rank, ranks_held(hand ^ rest, 3) & SUIT) table.push_back((hand ^ rest) & ACES << rank);
  EACH_CARD(first, runs & ~above(runs)) {
    Hand run = bit(first);
    while (above(run) & runs & ~run) run |= above(run);
    table.push_back(run);
  }
}

// The part of a defender's hand to keep, having laid off whatever lowers its deadwood most.
inline Hand after_lay_offs(Hand hand, std::vector<Hand>& table, size_t from = 0) {
  Hand best = hand;
  for (size_t index = from; index < table.size(); index++) {
    Hand meld = table[index], open = meld & meld >> 1 ? above(meld) | below(meld) : ranks_held(meld, 1);
    EACH_CARD(card, open & hand) {
      table[index] = meld | bit(card);
      Hand kept = after_lay_offs(hand ^ bit(card), table, index);
      if (burden(kept) < burden(best)) best = kept;
    }
    table[index] = meld;
  }
  return best;
}
