// Adds messages over the ranks. Whatever goes wrong on one rank, it takes part in the collective,
// or the others would hang.
#pragma once

#include <exception>
#include <optional>
#include <string>

#include "mpi/buffers.hpp"
#include "mpi/communicator.hpp"
#include "mpi/failure_message.hpp"

namespace oblong::detail {

template <class Space>
class Exchange {
 public:
  /// A null `instance` is the default one. No message is larger than `largest`. If the rank can
  /// launch no kernel, it joins the `first` collective here, and throws.
  Exchange(const Communicator& ranks, const Space* instance, const Call& call,
           const ErasedScalars& scalars, const MessageKernels<Space>& kernels,
           const MessageBlock& first, const MessageBlock& largest)
      : ranks_(ranks), instance_(instance), call_(call), scalars_(scalars), kernels_(kernels) {
    attempt([&] {
      require_kokkos(call.name);
      if (instance_ == nullptr) instance_ = &default_instance_.emplace();
    });
    scope_.emplace(failed() ? nullptr : instance_);
    attempt([&] { buffers_.emplace(*instance_, call, largest); });
    if (failed()) fail_without_kernels(first);
  }

  [[nodiscard]] const Space& space() const { return *instance_; }
  /// Room for the rank's own sums.
  [[nodiscard]] void* product() const { return buffers_->product; }

  /// Runs a step unless one has failed. What it throws is kept for the next collective.
  template <class Step>
  void attempt(const Step& step) {
    if (!failed()) note_error_of(step);
  }

  /// Sets the job's message and its failures. Throws on every rank if one has failed.
  void add(MessageJob job) {
    job.message = buffers_->message(job.block);
    job.failures = buffers_->failures;
    job.failed = failed();
    if (failed()) job.has_terms = job.reads_c = false;
    const bool packed = note_error_of([&] {
      kernels_.pack(space(), job);
      wait();
    });
    if (!packed) fail_without_kernels(job.block);
    add_over_ranks(job.message, job.block);
    kernels_.unpack(space(), job);
    wait();
    if (!kernels_.is_zero(job.failures)) ranks_.throw_on_all(error_);
  }

  void wait() const {
    if (!must_run_on_calling_thread(space())) space().fence();
  }

 private:
  [[nodiscard]] bool failed() const { return !error_.empty(); }

  /// Returns whether the step succeeded. The first error stands.
  template <class Step>
  bool note_error_of(const Step& step) {
    try {
      step();
    } catch (const std::exception& error) {
      if (!failed()) error_ = *error.what() == '\0' ? "An unnamed error." : error.what();
      return false;
    }
    return true;
  }

  void add_over_ranks(void* message, const MessageBlock& block) const {
    ranks_.add(message, block.size() * scalars_.parts, scalars_.real);
  }

  [[noreturn]] void fail_without_kernels(const MessageBlock& block) {
    buffers_.reset();
    const Space* running = Kokkos::is_initialized() ? instance_ : nullptr;
    add_over_ranks(FailureMessage<Space>(running, call_, block, kernels_).data(), block);
    ranks_.throw_on_all(error_);
  }

  const Communicator& ranks_;
  const Space* instance_;
  const Call& call_;
  const ErasedScalars& scalars_;
  const MessageKernels<Space>& kernels_;
  std::string error_;
  std::optional<Space> default_instance_;
  std::optional<DriverScope<Space>> scope_;
  std::optional<MessageBuffers<Space>> buffers_;
};

}  // namespace oblong::detail
