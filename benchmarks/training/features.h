// The numbers that a position is judged by. The twin of bot/players/outlook.py and situation.py.
#pragma once
#include "reading.h"

constexpr int TARGET = 100, HAND_INPUTS = 27, DISCARD_INPUTS = 5, SITUATION_INPUTS = 24;
constexpr int INPUTS = HAND_INPUTS + DISCARD_INPUTS + SITUATION_INPUTS;
constexpr int DEADWOOD_INPUT = 0, UNMATCHED_INPUT = 2, GAIN_INPUT = 7, MELDING_INPUT = 8;
using Inputs = std::array<float, INPUTS>;

inline float mass(const float* chances, Hand cards) {
  float sum = 0;
  EACH_CARD(card, cards) sum += chances[card];
  return sum;
}

// The chance of drawing both other cards of a meld, summed over the melds that a card could be in.
inline float prospect(const Reading& reading, int card) {
  int rank = card % 13;
  auto at = [&](int step) { return rank + step >= 0 && rank + step < 13 ? reading.draw[card + step] : 0; };
  float a = reading.draw[(card + 13) % 52], b = reading.draw[(card + 26) % 52], c = reading.draw[(card + 39) % 52];
  return at(-2) * at(-1) + at(-1) * at(1) + at(1) * at(2) + a * b + a * c + b * c;
}

inline Hand paired(Hand loose, Hand unseen) {
  Hand up = above(loose), down = below(loose), over = above(unseen), under = below(unseen);
  Hand runs = up & (under | above(over)) | down & (over | below(under)) | above(up) & over | below(down) & under;
  return loose & (runs | ranks_held(loose, 2) & ranks_held(unseen, 1));
}

inline void describe_hand(Hand hand, const Reading& reading, int limit, Inputs& inputs) {
  int now = burden(hand), shed = burden_after_discard(hand), dead = now >> 4, cards = now & 15;
  Hand loose = unmatched(hand), fits = fitting(hand), lonely = loose & ~paired(loose, reading.unseen);
  float gain = 0, melding = 0, gin = 0, knock = 0, low = 0, one_left = 0, new_meld = 0;
  float offered_gain = 0, offered = 0, offered_gin = 0, follow_up = 0;
  EACH_CARD(card, reading.unseen) {
    float chance = reading.draw[card];
    int next = std::min(now, shed + burden_of(card));
    if (fits >> card & 1) {
      next = burden_after_discard(hand | bit(card));
      if (next < now) {
        float offer = reading.spare[card] * value_of(card);
        offered_gain += reading.spare[card] * (dead - (next >> 4)), offered += offer, offered_gin += offer * !next;
        follow_up += chance * mass(reading.draw, fitting(hand | bit(card)) & ~fits & reading.unseen);
      }
    }
    int left = next >> 4, drop = cards - (next & 15);
    gain += chance * (dead - left), melding += chance * drop, low += chance * std::min(left, 10);
    gin += chance * !left, knock += chance * (left <= limit);
    one_left += chance * ((next & 15) == 1), new_meld += chance * (drop >= 2);
  }
  float prospects = 0, laid_off = 0, all_laid_off = 1, danger = 0, top_danger = 0, exposed = 0;
  int top = -1, lonely_value = 0;
  EACH_CARD(card, loose) {
    prospects += prospect(reading, card), danger += reading.wanted[card];
    laid_off += reading.lay_off[card] * value_of(card), all_laid_off *= reading.lay_off[card];
    if (int(card % 13) > top) top = card % 13, top_danger = reading.wanted[card];
    if (lonely >> card & 1) lonely_value += value_of(card);
  }
  Hand open = fitting(hand ^ loose) & reading.unseen;
  EACH_CARD(card, open) exposed += reading.spare[card] * value_of(card);
  float values[HAND_INPUTS] = {
      dead / 40.f, std::min(dead, 15) / 10.f, cards / 5.f, float(cards == 1), float(cards == 2),
      float(dead <= limit), std::max(dead - (shed >> 4), 0) / 10.f, gain / 4, 2 * melding, 8 * gin, 2 * knock,
      low / 10, 3 * one_left, 4 * new_meld, offered_gain / 10, offered / 8, offered_gin / 3, 50 * follow_up,
      50 * prospects, laid_off / 3, all_laid_off, danger, 2 * top_danger, exposed / 5, lonely_value / 20.f,
      count(lonely) / 3.f, 5 * mass(reading.draw, open)};
  std::copy(values, values + HAND_INPUTS, inputs.begin());
}

inline void describe_discard(int card, const Reading& reading, Inputs& inputs) {
  Hand sides = above(bit(card)) | below(bit(card)), near = sides | above(sides) | below(sides) | ACES << card % 13;
  float wanted = reading.wanted[card], value = value_of(card) / 10.f;
  float values[DISCARD_INPUTS] = {3 * wanted, 3 * reading.lay_off[card], value, 3 * wanted * value,
                                  mass(reading.spare, near & reading.unseen)};
  std::copy(values, values + DISCARD_INPUTS, inputs.begin() + HAND_INPUTS);
}

// The points that a seat still needs to win a game for two.
inline int needed(const Table& table, int seat) {
  return TARGET - table.seats[table.rules.penalties ? 1 - seat : seat].total;
}

inline float within(int left, float reach) { return std::max(1 - left / reach, 0.f); }

inline std::array<float, 4> describe_score(const Table& table) {
  int next = table.left_of(table.turn), own = table.seats[table.turn].total, best = 9999;
  if (table.rules.hand_size == 10) {
    int mine = needed(table, table.turn), theirs = needed(table, next);
    return {within(mine, 100), within(theirs, 100), within(mine, 30), within(theirs, 30)};
  }
  for (int seat = next; seat != table.turn; seat = table.left_of(seat)) best = std::min(best, table.seats[seat].total);
  auto lead = [&](int other) { return std::clamp((other - own) / 30.f, -2.f, 2.f); };
  float urgency = 1.f / table.hands_left;
  return {urgency, lead(best), lead(best) * urgency, lead(table.seats[next].total) * urgency};
}

inline void describe_situation(const Table& table, const Reading& reading, Inputs& inputs) {
  const Rules& rules = table.rules;
  int next = table.left_of(table.turn), other_takes = 0, stock = rules.reshuffle ? 30 : table.stock_count - 2;
  const Seat& rival = table.seats[next];
  for (int seat = table.left_of(next); seat != table.turn; seat = table.left_of(seat))
    other_takes += count(table.seats[seat].taken);
  auto thrown = [&](int ago) { return ago <= rival.thrown ? rival.thrown_ranks[rival.thrown - ago] : 12; };
  int lowest = 12;
  for (int ago = 1; ago <= rival.thrown; ago++) lowest = std::min(lowest, thrown(ago));
  auto score = describe_score(table);
  float values[SITUATION_INPUTS] = {
      std::min(rival.thrown, 15) / 10.f, std::min(rival.thrown, 4) / 4.f, std::min(stock, 30) / 30.f,
      within(stock, 6), count(rival.taken) / 3.f, other_takes / 3.f, float(rival.just_took),
      reading.rival_deadwood / 30, reading.rival_unmatched / 5, thrown(1) / 12.f, lowest / 12.f,
      (thrown(1) + thrown(2) + thrown(3)) / 36.f, rules.knock_limit / 10.f - 1, rules.gin_bonus / 25.f - 1,
      rules.undercut_bonus / 25.f - 1, float(!rules.ties_undercut), float(rules.penalties), rules.seats - 2.f,
      score[0], score[1], score[2], score[3],
      2.f * rival.knocks / (table.showdowns + 1), 2.f * rival.waits / (table.showdowns + 1)};
  std::copy(values, values + SITUATION_INPUTS, inputs.begin() + HAND_INPUTS + DISCARD_INPUTS);
}
