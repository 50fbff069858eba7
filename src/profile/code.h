// The code that samples point at: modules, places in them, and their names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "base/build_id.h"
#include "profile/ids.h"

namespace hotline {

enum class ModuleKind : uint8_t {
  File,          // An executable or shared library. Offsets are offsets in that file.
  Vdso,          // Offsets count from the start of the image.
  Kernel,        // For this kind and those below, an offset is the run-time address.
  KernelModule,  // Also BPF programs and other code that the kernel makes.
  Anonymous,     // Memory of one process without a file, where JIT code lives.
  Unmapped,      // Addresses that no mapping covers.
  Marker,        // Not code: the frame that shows where a stack was cut.
};

enum class Privilege : uint8_t { User, Kernel, Hypervisor, GuestUser, GuestKernel };

// How the kernel identified a mapped file that has no recorded build id.
struct Inode {
  uint32_t major = 0;
  uint32_t minor = 0;
  uint64_t number = 0;
  uint64_t generation = 0;

  auto operator<=>(const Inode&) const = default;
};

// A function whose name the recording itself carries.
struct RecordedSymbol {
  FileOffset start{};
  uint64_t size = 0;
  std::string symbol;
};

struct Module {
  std::string path;  // As `script` prints it: "/usr/lib/libc.so.6", "/tmp/perf-7.map".
  std::string name;  // As `report` prints it: "libc.so.6", "[JIT] tid 7".
  ModuleKind kind = ModuleKind::File;
  Privilege privilege = Privilege::User;
  BuildId build_id;  // As recorded; empty if the recording has none.
  std::optional<Inode> inode;
  int32_t pid = -1;           // Anonymous: the process that owns the memory.
  std::string jit_dump_path;  // Anonymous: the jitdump file that the process mapped, if any.
  std::vector<RecordedSymbol> recorded_symbols;  // In order of start.

  // Kernel: a symbol ("_text") and its address when recorded, which undo address randomisation.
  // KernelModule: no symbol, and the address at which the module was loaded.
  std::string anchor_symbol;
  RuntimeAddress anchor_address{};
  RuntimeAddress end_of_code{};  // Kernel.

  // Why its code has no names, and the fix, for the verdict; empty if nothing is wrong.
  std::string problem;
};

// One place in a module. A module's locations are consecutive, in order of offset.
struct Location {
  FileOffset offset{};
  // What `offset` needs added to be the run-time address. Zero, and one Location for all
  // processes, unless the profile was loaded with run-time addresses.
  uint64_t load_bias = 0;
  ModuleId module{};
  FunctionId function = FunctionId::none();  // Never inlined; valid once loading has ended.
  // A range of Profile::source_frames; empty if not loaded or not known.
  uint32_t first_source_frame = 0;
  uint16_t source_frame_count = 0;
  // Anonymous: how often the JIT compiler had reused addresses by the time of the sample.
  uint32_t code_generation = 0;
  // A caller's frame holds the address after the call, which can belong to the next line or
  // function. It is named by the byte before it.
  bool is_return_address = false;

  FileOffset code_offset() const { return offset - (is_return_address ? 1 : 0); }
  RuntimeAddress address() const { return {offset.value + load_bias}; }
};

enum class FunctionKind : uint8_t {
  Symbol,    // Named by a symbol, a PLT slot or a JIT compiler.
  Stripped,  // Only its bounds are known. Named "module+0xSTART".
  Unknown,   // Nothing is known: one for each address, named "0x" and 16 digits.
  Inlined,   // Exists inside other functions. One for each name in a module; it has no bounds.
  Marker,    // "[stack cut]".
};

struct Function {
  // Demangled, with parameters only where they tell overloads apart. It may hold any bytes.
  // Two functions can share a name, such as static ones from two files.
  std::string name;
  std::string symbol;  // As the linker spells it, if that differs from `name`.
  ModuleId module{};
  FunctionKind kind = FunctionKind::Symbol;
  FileOffset start{};
  uint64_t size = 0;
};

// One level of a location's inline chain. The chain runs from the innermost inlined function to
// the real one, and each outer level has the line of the call.
struct SourceFrame {
  FunctionId function{};
  SourceFileId file = SourceFileId::none();
  uint32_t line = 0;  // 0 if unknown.
};

}  // namespace hotline
