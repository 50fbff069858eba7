// Work that is done beside the screen, so that no key ever waits for it. A view asks for what it
// needs each time it is drawn, and is drawn again whenever a job ends. Only the thread that draws
// uses these classes.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "base/file.h"

namespace hotline::tui {

template <typename T>
bool is_ready(const std::future<T>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// Its destructor waits for the jobs, so a job must own all that it uses.
class Jobs {
 public:
  Jobs();

  template <typename Work>
  auto start(Work work) {
    auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
    auto result = task->get_future();
    run([task] { (*task)(); });
    return result;
  }

  // Readable once a job has ended, until the next frame begins.
  int descriptor() const { return ended_.get(); }
  // False if none ended in that time.
  bool await_any(std::chrono::milliseconds limit) const;

  void begin_frame();
  void note_missing() { is_missing_ = true; }
  // Whether this frame lacks something that a job will bring.
  bool is_missing() const { return is_missing_; }
  // Whether none was running when this frame began, and none has been started since.
  bool is_idle() const { return running_ == 0; }

 private:
  void run(std::function<void()> job);

  Descriptor ended_;
  std::list<std::future<void>> threads_;
  uint64_t running_ = 0;
  bool is_missing_ = false;
};

// The last few answers to one kind of question. Questions that were overtaken before their turn
// came are never worked out.
template <typename Question, typename Answer>
class Answers {
 public:
  using Pointer = std::shared_ptr<const Answer>;

  explicit Answers(Jobs& jobs) : jobs_(jobs) {}

  // Null until Question::answer() has returned. Passes on what that threw.
  Pointer ask(const Question& question) {
    if (Pointer known = find(question)) return known;
    jobs_.note_missing();
    if (!needed_.question && foreseen_.question != question) start(needed_, question);
    return nullptr;
  }

  // The same, for what the frame can do without.
  Pointer wish(const Question& question) {
    if (Pointer known = find(question)) return known;
    if (!needed_.question && !foreseen_.question) start(foreseen_, question);
    return nullptr;
  }

  // For what a later key may need. It is begun only while no job runs, so the first call of a frame
  // goes first.
  Pointer foresee(const Question& question) {
    return jobs_.is_idle() ? wish(question) : find(question);
  }

  Pointer find(const Question& question) {
    collect(needed_);
    collect(foreseen_);
    const auto found = std::ranges::find(known_, question, &Known::first);
    if (found == known_.end()) return nullptr;
    std::rotate(known_.begin(), found, found + 1);
    return known_.front().second;
  }

 private:
  static constexpr size_t kMostKept = 8;

  using Known = std::pair<Question, Pointer>;
  struct Lane {
    std::optional<Question> question;
    std::future<Pointer> answer;
  };

  void start(Lane& lane, const Question& question) {
    lane.question = question;
    lane.answer =
        jobs_.start([question] { return std::make_shared<const Answer>(question.answer()); });
  }

  void collect(Lane& lane) {
    if (!is_ready(lane.answer)) return;
    const Question question = *std::exchange(lane.question, std::nullopt);
    // Answers keep their snapshot alive, and an older one is never asked about again.
    std::erase_if(known_,
                  [&](const Known& old) { return old.first.snapshot != question.snapshot; });
    known_.emplace_front(question, lane.answer.get());
    if (known_.size() > kMostKept) known_.pop_back();
  }

  Jobs& jobs_;
  std::deque<Known> known_;  // The most recently used first.
  Lane needed_;
  Lane foreseen_;
};

// Values that arrive one after another from a function that waits for each.
template <typename Value>
class Feed {
 public:
  // `next` returns nothing after the last. It may be empty.
  Feed(Jobs& jobs, std::function<std::optional<Value>()> next)
      : jobs_(jobs), next_(std::move(next)) {}

  // Never waits. The function is called again only once its last value has been taken.
  std::optional<Value> take() {
    std::optional<Value> value;
    if (is_ready(coming_)) {
      value = coming_.get();
      if (!value) next_ = nullptr;
    }
    if (next_ && !coming_.valid()) coming_ = jobs_.start(next_);
    return value;
  }
  bool has_ended() const { return !next_; }

 private:
  Jobs& jobs_;
  std::function<std::optional<Value>()> next_;
  std::future<std::optional<Value>> coming_;
};

}  // namespace hotline::tui
