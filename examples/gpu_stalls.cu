// Keeps an NVIDIA GPU busy, but for stalls whose cause and length are known: 1.5 s of decoding on
// the CPU, and 1 s of waiting, in each round. It prints when each phase begins.
//
//   nvcc -O2 -g examples/gpu_stalls.cu -o gpu_stalls && hotline run -- ./gpu_stalls
#include <time.h>

#include <cstdio>

namespace {

constexpr int kRounds = 3;
volatile unsigned sink;

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

__global__ void multiply(float* values) {
  float value = values[threadIdx.x];
  for (int i = 0; i < 1000000; ++i) value = value * 0.999F + 1;
  values[threadIdx.x] = value;
}

__attribute__((noinline)) void train(float* values, double seconds) {
  for (const double end = now() + seconds; now() < end;) {
    multiply<<<256, 256>>>(values);
    cudaDeviceSynchronize();
  }
}

__attribute__((noinline)) void decode_batch(double seconds) {
  for (const double end = now() + seconds; now() < end;) {
    for (int i = 0; i < 100000; ++i) sink = sink * 31 + i;
  }
}

__attribute__((noinline)) void wait_for_disk(time_t seconds) {
  const timespec pause{seconds, 0};
  nanosleep(&pause, nullptr);
}

void announce(const char* phase) { std::printf("%.3f %s\n", now(), phase); }

}  // namespace

int main() {
  float* values = nullptr;
  if (const cudaError_t error = cudaMalloc(&values, 256 * sizeof(float)); error != cudaSuccess) {
    std::fprintf(stderr, "gpu_stalls: %s\n", cudaGetErrorString(error));
    return 1;
  }
  for (int round = 0; round < kRounds; ++round) {
    announce("train");
    train(values, 2);
    announce("decode_batch");
    decode_batch(1.5);
    announce("train");
    train(values, 2);
    announce("wait_for_disk");
    wait_for_disk(1);
  }
  announce("train");
  train(values, 1);
  announce("end");
}
