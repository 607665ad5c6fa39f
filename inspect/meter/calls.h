// Follows which function runs and who called it, from the kinds of the instructions that lead from one to another.
// An interrupt counts as a call. If its handler returns to some other place, that is a switch of tasks, each of which has its own path.
#pragma once

#include "tables.h"

#include <unordered_map>

class CallPaths {
  public:
    explicit CallPaths(MeterLog &log) : log(log), depths(log.function_count + 1) { log.call_count = 1; }

    uint32_t functionAt(uint32_t address) const {
        const LoggedFunction *first = log.functions,
                             *next =
                                 std::partition_point(first, first + log.function_count,
                                                      [&](const LoggedFunction &each) { return each.end <= address; });
        return next < first + log.function_count && next->start <= address ? next - first : log.function_count;
    }

    LoggedCall &current() { return log.calls[frames.back().call]; }
    bool isInChosen() const { return frames.back().isInChosen; }

    // After a handler's return, control goes on from where it, or another task, was interrupted. A new task comes from nowhere.
    Issue *resume(Issue *from, bool isTaken, uint32_t function, uint32_t address) {
        Issue *interrupted = isTaken && from->mayReturn ? frames.back().interrupted : nullptr;
        if (!interrupted) return from;
        pop();
        if (startsHandler(function, address) || mayLead(*interrupted, frames, function, address)) return interrupted;
        auto found = find_if(
            waiting, [&](const Task &each) { return mayLead(*each.interrupted, each.frames, function, address); });
        Task next = found == waiting.end() ? Task{{frames.front()}, nullptr} : std::move(*found);
        if (found != waiting.end() || waiting.size() == kMostTasks)
            waiting.erase(found == waiting.end() ? waiting.begin() : found);
        waiting.push_back({takePath(std::move(next.frames)), interrupted});
        return next.interrupted;
    }

    // Returns whether that is what going to this address does.
    bool interrupt(Issue *from, uint32_t function, uint32_t address) {
        bool isHandler = startsHandler(function, address) && function != frames.back().function;
        if (isHandler) push(function), frames.back().interrupted = from;
        return isHandler;
    }

    // Control has gone from `from`, which may be null, to an address. Returns whether that has begun a call.
    bool follow(const Issue *from, bool isTaken, uint32_t function, uint32_t address) {
        bool isStart = log.functions[function].start == address;
        bool returns = from && isTaken && from->mayReturn, calls = from && isTaken && from->mayCall;
        if (calls && (isStart || function != frames.back().function)) return push(function), true;
        if (returns && frames.size() > 1 && frames.end()[-2].function != function) correctTask(function);
        if (returns && frames.size() > 1) pop();
        if (function == frames.back().function) return false;
        if (depths[function] && !isStart) {
            while (frames.back().function != function) pop();
            return false;
        }
        bool isTail = from && !returns && (from->mayJump || !isTaken) && frames.size() > 1;
        push(function);
        if (!isTail) return isStart;
        auto replaced = frames.end() - 2;
        frames.back().interrupted = replaced->interrupted, depths[replaced->function]--;
        frames.erase(replaced);
        return isStart;
    }

  private:
    struct Frame {
        uint32_t call, function;
        bool isInChosen;
        Issue *interrupted = nullptr;
    };

    struct Task {
        std::vector<Frame> frames;
        Issue *interrupted;
    };

    static constexpr size_t kMostTasks = 64;

    bool startsHandler(uint32_t function, uint32_t address) const {
        return log.functions[function].is_handler && log.functions[function].start == address;
    }

    bool mayLead(const Issue &from, const std::vector<Frame> &path, uint32_t function, uint32_t address) const {
        if (address == from.site->address + from.size) return true;
        if (from.mayReturn) return path.size() < 2 || path.end()[-2].function == function;
        return (from.mayCall || from.mayJump) &&
               (path.back().function == function || log.functions[function].start == address);
    }

    // Returns the old one.
    std::vector<Frame> takePath(std::vector<Frame> path) {
        for (const Frame &frame : drop_begin(frames)) depths[frame.function]--;
        for (const Frame &frame : drop_begin(path)) depths[frame.function]++;
        return std::exchange(frames, std::move(path));
    }

    // Tasks that wait at one place look alike, until a return leads to the caller that another of them has.
    void correctTask(uint32_t caller) {
        for (Task &task : waiting) {
            auto found = std::adjacent_find(task.frames.begin(), task.frames.end(), [&](Frame above, Frame below) {
                return above.function == caller && below.function == frames.back().function;
            });
            if (found == task.frames.end()) continue;
            std::vector<Frame> path(task.frames.begin(), found + 2);
            for (Frame frame : make_range(found + 2, task.frames.end())) push(frame.function);
            task.frames = takePath(std::move(path));
            return;
        }
    }

    // Recursion goes back to the function's place on the path, which keeps the tree small.
    uint32_t callOf(uint32_t parent, uint32_t function) {
        auto [known, isNew] = children.try_emplace(uint64_t{parent} << 32 | function, parent);
        if (!isNew) return known->second;
        for (uint32_t above = parent; above; above = log.calls[above].parent)
            if (log.calls[above].function == function) return known->second = above;
        if (log.call_count == LOG_ROOM) return parent;
        log.calls[log.call_count] = {parent, function, 0, 0};
        return known->second = log.call_count++;
    }

    void push(uint32_t function) {
        if (frames.size() == LOG_ROOM) pop();
        frames.push_back(
            {callOf(frames.back().call, function), function, isInChosen() || log.functions[function].is_chosen});
        depths[function]++;
    }

    void pop() { depths[frames.back().function]--, frames.pop_back(); }

    MeterLog &log;
    std::vector<Frame> frames = {{0, UINT32_MAX, false}};
    std::vector<Task> waiting;    // the longest first
    std::vector<uint32_t> depths; // how many frames each function has
    std::unordered_map<uint64_t, uint32_t> children;
};
