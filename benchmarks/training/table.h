// One hand of gin rummy, played fast. It leaves out big gin, doubling and forfeits, and a later defender
// cannot build on the lay-offs of an earlier one.
#pragma once
#include <array>
#include <numeric>
#include <random>

#include "cards.h"

struct Rules {
  int seats = 2, hand_size = 10, knock_limit = 10, gin_bonus = 25, undercut_bonus = 25;
  bool ties_undercut = true, upcard_offered = true, reshuffle = false, penalties = false;
};

enum Verb { STOCK, TAKE, DISCARD, KNOCK };  // STOCK also passes the first upcard.
struct Action {
  Verb verb;
  int card = -1;
};

struct Seat {
  Hand hand = 0, taken = 0, shunned = 0;
  int thrown = 0, takes = 0;
  bool just_took = false;
  std::array<int8_t, 100> thrown_ranks;
  int total = 0, knocks = 0, waits = 0;  // Over the game.
};

struct Table {
  Rules rules;
  std::array<Seat, 4> seats;
  std::array<int8_t, 52> stock, pile;
  int stock_count, pile_count, turn, turns, offers, locked, knocker, showdowns = 0;
  int hands_left = 3;  // With this one. Games with seven cards last some hands, and those with ten go to 100.
  bool drawn, stock_only, over;
  std::array<int, 4> points;
  std::minstd_rand shuffler;

  int left_of(int seat) const { return (seat + 1) % rules.seats; }
  int upcard() const { return pile[pile_count - 1]; }

  void deal(int dealer, std::mt19937_64& random) {
    std::iota(stock.begin(), stock.end(), 0);
    std::shuffle(stock.begin(), stock.end(), random);
    shuffler.seed(random());
    stock_count = 52;
    for (int index = 0; index < rules.seats; index++) {
      Seat& seat = seats[index];
      seat.hand = seat.taken = seat.shunned = seat.thrown = seat.takes = seat.just_took = 0;
      while (count(seat.hand) < rules.hand_size) seat.hand |= bit(stock[--stock_count]);
    }
    pile[0] = stock[--stock_count];
    pile_count = 1, turn = left_of(dealer), turns = 0, offers = 2 * rules.upcard_offered, locked = knocker = -1;
    drawn = stock_only = over = false;
    points = {};
  }

  void apply(Action action) {
    Seat& seat = seats[turn];
    if (action.verb == STOCK) {
      seat.shunned |= bit(upcard());
      if (offers) {
        stock_only = !--offers;
        turn = left_of(turn);
        return;
      }
      seat.hand |= bit(stock[--stock_count]);
      drawn = true, stock_only = seat.just_took = false;
    } else if (action.verb == TAKE) {
      locked = pile[--pile_count];
      seat.hand |= bit(locked), seat.taken |= bit(locked), seat.takes++;
      drawn = seat.just_took = true, offers = 0;
    } else if (action.verb == DISCARD) {
      seat.hand ^= bit(action.card), seat.taken &= seat.hand, seat.shunned |= bit(action.card);
      seat.thrown_ranks[seat.thrown++] = action.card % 13;
      pile[pile_count++] = action.card;
      end_turn();
    } else {
      seat.hand ^= bit(action.card);
      show_down();
    }
  }

  // Adds the hand to the game: its points, and what each seat showed of its habits.
  void settle() {
    for (int index = 0; index < rules.seats; index++) seats[index].total += points[index];
    if (knocker < 0) return;
    showdowns++, hands_left--;
    for (int index = 0; index < rules.seats; index++) {
      int left = deadwood(seats[index].hand);
      if (index == knocker && left) seats[index].knocks++;
      else if (left <= rules.knock_limit) seats[index].waits++;
    }
  }

 private:
  void end_turn() {
    drawn = false, locked = -1, turn = left_of(turn);
    over = ++turns >= 200 || (stock_count <= 2 && !rules.reshuffle);
    if (over || stock_count > 2) return;
    for (int index = 0; index < pile_count - 1; index++) stock[stock_count++] = pile[index];
    pile[0] = upcard(), pile_count = 1;
    std::shuffle(stock.begin(), stock.begin() + stock_count, shuffler);
  }

  void show_down() {
    over = true, knocker = turn;
    int own = deadwood(seats[turn].hand), lowest = 999, left[4];
    std::vector<Hand> melds;
    if (own) lay_melds(seats[turn].hand, melds);
    for (int seat = left_of(turn); seat != turn; seat = left_of(seat)) {
      Hand kept = after_lay_offs(seats[seat].hand, melds);
      lowest = std::min(lowest, left[seat] = deadwood(kept));
      lay_melds(kept, melds);
    }
    bool undercut = own && (lowest < own || (lowest == own && rules.ties_undercut));
    int bonus = undercut ? rules.undercut_bonus : own ? 0 : rules.gin_bonus;
    if (!rules.penalties) {
      points[undercut ? left_of(turn) : turn] = std::abs(lowest - own) + bonus;
      return;
    }
    points[turn] = undercut ? own + bonus : 0;
    for (int seat = left_of(turn); seat != turn; seat = left_of(seat))
      points[seat] = !undercut ? left[seat] - own + bonus : left[seat] == lowest ? 0 : left[seat];
  }
};
