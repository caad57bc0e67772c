// Learns the expert's weights by playing. See docs/computer.md.
//
//   train CARDS HANDS RATE SEED OUT [START]
//
// Seat 0 learns by TD(lambda). Each hand is also replayed from a few of its decisions with another move and
// the same cards: the difference between two such endings is free of most of the luck of the deal.
#include <cstdlib>
#include <memory>

#include "players.h"

constexpr float LAMBDA = 0.75, PAIR_WEIGHT = 4;
constexpr int REPLAYS = 3, HANDS_A_BATCH = 16;
constexpr Rules CLASSIC{.gin_bonus = 20, .undercut_bonus = 10, .ties_undercut = false};

constexpr Rules party(int seats, int cards = 7) {
  return {.seats = seats, .hand_size = cards, .knock_limit = 9, .ties_undercut = false,
          .upcard_offered = false, .reshuffle = true, .penalties = true};
}

// The chance of winning a game by the points that each side needs, for a player who wins the larger hands.
struct GameOdds {
  float odds[TARGET + 1][TARGET + 1];
  float at(int own, int theirs) const { return own <= 0 ? 1 : theirs <= 0 ? 0 : odds[own][theirs]; }
  GameOdds() {
    for (int own = 1; own <= TARGET; own++)
      for (int theirs = 1; theirs <= TARGET; theirs++) {
        float won = 0, wins = 0, lost = 0, losses = 0;
        for (int points = 1; points <= 80; points++) {
          float win = std::exp(-std::pow((points - 28) / 24.f, 2.f)), loss = std::exp(-points / 20.f);
          won += win * at(own - points, theirs), wins += win, lost += loss * at(own, theirs - points), losses += loss;
        }
        odds[own][theirs] = (won / wins + lost / losses) / 2;
      }
  }
} const GAME_ODDS;

// Roughly the chance that seat 0 ends lowest, once every seat has taken some more penalties.
float party_odds(const Table& table, std::array<int, 4> taken, int hands_left) {
  float blur = std::sqrt(144 * hands_left + 4), field = 1;
  for (int seat = 1; seat < table.rules.seats; seat++) {
    int behind = table.seats[0].total + taken[0] - table.seats[seat].total - taken[seat];
    field += std::exp(std::min(behind / blur, 30.f));
  }
  return 1 / field;
}

// What a finished hand did for seat 0's chance of winning the game, scaled so that 1 is about 25 points.
float reward(const Table& table) {
  if (table.rules.hand_size < 10) {
    int left = table.hands_left;
    if (table.knocker < 0) return 0;
    float swing = std::max(party_odds(table, {-25}, left) - party_odds(table, {25}, left), 0.2f);
    return std::clamp(2 * (party_odds(table, table.points, left - 1) - party_odds(table, {}, left)) / swing, -5.f, 5.f);
  }
  int gained = (table.points[0] - table.points[1]) * (table.rules.penalties ? -1 : 1);
  int own = needed(table, 0), theirs = needed(table, 1);
  float swing = GAME_ODDS.at(own - POINTS, theirs) - GAME_ODDS.at(own, theirs - POINTS);
  float after = GAME_ODDS.at(own - std::max(gained, 0), theirs + std::min(gained, 0));
  return std::clamp(2 * (after - GAME_ODDS.at(own, theirs)) / swing, -5.f, 5.f);
}

struct Trainer {
  Network network;
  std::mt19937_64 random;
  std::array<Style, 4> styles;
  float clue_rate;

  struct Step {
    Option option;
    float error = 0;
  };
  struct Fork {
    Table table;
    size_t step;  // The first step that the main line took from here.
  };

  int between(int least, int most) { return least + random() % (most - least + 1); }
  bool chance(int percent) { return between(0, 99) < percent; }

  Rules some_rules(int cards) {
    Rules rules;
    int kind = between(0, 99);
    if (cards == 7) rules = party(chance(10) ? 2 : between(3, 4));
    else if (kind < 10) rules = party(2, 10);
    else if (kind < 28) rules = CLASSIC;
    else if (kind < 38) rules.knock_limit = chance(30) ? 0 : between(2, 10);
    if (chance(12)) {
      rules.knock_limit = between(0, 30), rules.gin_bonus = between(0, 75), rules.undercut_bonus = between(0, 75);
      rules.ties_undercut = chance(50), rules.reshuffle = chance(50);
    }
    return rules;
  }

  Style some_style() {
    int kind = between(0, 99);
    return kind < 50 ? GREEDY : kind < 70 ? KNOCKER : kind < 82 ? WAITER : EXPERT;
  }

  // Plays to the end of the hand, and sets each step's error against its lambda-return.
  std::vector<Step> play_out(Table& table, std::vector<Step> steps, std::vector<Fork>* forks) {
    while (!table.over) {
      if (table.turn) {
        table.apply(choose(styles[table.turn], table, network));
        continue;
      }
      Reading reading(table, network.clues);
      auto options = weigh(table, reading, network, false);
      if (forks && table.drawn) reading.learn(table.seats[1].hand, network.clues, clue_rate);
      if (forks && options.size() > 1) forks->push_back({table, steps.size()});
      for (auto& option : options) {
        if (option.action.verb != KNOCK || option.head == GIN || &option == &options[0]) continue;
        Table knocked = table;  // A knock that was turned down can be scored on the spot.
        knocked.apply(option.action);
        network.blame(option.inputs, KNOCK_NOW, option.value - reward(knocked));
      }
      if (options[0].action.verb != TAKE && options[0].head != GIN) steps.push_back({options[0]});
      table.apply(options[0].action);
    }
    float target = reward(table);
    for (auto step = steps.rbegin(); step != steps.rend(); step++) {
      step->error = step->option.value - target;
      target += (1 - LAMBDA) * step->error;
    }
    return steps;
  }

  // Plays another move from a fork: mostly a close rival of the best, and now and then a bad one.
  std::vector<Step> replay(Table table) {
    Reading reading(table, network.clues);
    auto options = weigh(table, reading, network, chance(8));
    std::vector<float> weights;
    for (auto& option : options) {
      bool same = option.action.verb == options[0].action.verb && option.action.card == options[0].action.card;
      weights.push_back(same ? 0 : 0.05 + std::exp((option.value - options[0].value) * POINTS / 1.5));
    }
    const Option& other = options[std::discrete_distribution<int>(weights.begin(), weights.end())(random)];
    table.apply(other.action);
    return play_out(table, other.action.verb == TAKE ? std::vector<Step>{} : std::vector<Step>{{other}}, nullptr);
  }

  void learn_from_hand(Table& table) {
    std::vector<Fork> forks;
    auto line = play_out(table, {}, &forks);
    for (int round = 0; round < REPLAYS && !forks.empty(); round++) {
      const Fork& fork = forks[random() % forks.size()];
      auto other = replay(fork.table);
      if (other.empty() || fork.step >= line.size()) continue;
      const Step& own = line[fork.step];
      float gap = PAIR_WEIGHT * (own.error - other[0].error);
      network.blame(own.option.inputs, own.option.head, gap);
      other[0].error -= gap;
      for (auto& step : other) network.blame(step.option.inputs, step.option.head, step.error);
    }
    for (auto& step : line) network.blame(step.option.inputs, step.option.head, step.error);
  }

  static bool game_over(const Table& table, int deals) {
    if (table.rules.hand_size < 10) return deals >= 30 || !table.hands_left;
    return deals >= 30 || needed(table, 0) <= 0 || needed(table, 1) <= 0;
  }

  void train(int cards, long hands, float rate) {
    for (long played = 0; played < hands;) {
      Table table{some_rules(cards)};
      if (cards == 7 && chance(15)) table.hands_left = between(1, 10);
      for (Style& style : styles) style = some_style();
      for (int deals = 0, dealer = between(0, 11); !game_over(table, deals); deals++) {
        float left = std::max(1 - float(played) / hands, 0.f) + 0.005f;
        clue_rate = 3 * rate * left;
        table.deal((dealer + deals) % table.rules.seats, random);
        learn_from_hand(table);
        table.settle();
        if (++played % HANDS_A_BATCH == 0) network.adam_step(rate * left * std::min(played / 8000.f, 1.f));
      }
    }
  }

  // The share of games that seat 0 wins against one style.
  float trial(Rules rules, Style style, int games) {
    std::mt19937_64 deck(1);
    int won = 0;
    for (int game = 0; game < games; game++) {
      Table table{rules};
      for (int deals = 0; !game_over(table, deals); deals++) {
        table.deal((game + deals) % rules.seats, deck);
        while (!table.over) table.apply(choose(table.turn ? style : EXPERT, table, network));
        table.settle();
      }
      won += std::all_of(&table.seats[1], &table.seats[0] + rules.seats, [&](const Seat& other) {
        return rules.penalties ? table.seats[0].total < other.total : table.seats[0].total > other.total;
      });
    }
    return float(won) / games;
  }
};

int main(int count, char** words) {
  if (count < 6) return std::fprintf(stderr, "usage: train CARDS HANDS RATE SEED OUT [START]\n"), 2;
  auto trainer = std::make_unique<Trainer>();
  Network& network = trainer->network;
  int cards = std::atoi(words[1]);
  trainer->random.seed(std::atol(words[4]));
  network.first.randomise(trainer->random), network.second.randomise(trainer->random);
  if (count > 6 && !network.load(words[6])) return std::fprintf(stderr, "Cannot read %s.\n", words[6]), 2;
  trainer->train(cards, std::atol(words[2]), std::atof(words[3]));
  network.save(words[5]);
  for (Rules rules : cards == 7 ? std::array{party(3), party(4)} : std::array{Rules{}, CLASSIC})
    std::printf("%d seats, undercut %d. Games won against greedy %.3f, knocker %.3f, waiter %.3f\n", rules.seats,
                rules.undercut_bonus, trainer->trial(rules, GREEDY, 20000), trainer->trial(rules, KNOCKER, 4000),
                trainer->trial(rules, WAITER, 4000));
}
