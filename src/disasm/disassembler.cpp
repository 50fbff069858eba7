// The only file that sees LLVM. It keeps to calls that LLVM 14 and 19 spell alike.
#include "disasm/disassembler.h"

#include <llvm-c/Target.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/raw_ostream.h>

#include <mutex>
#include <string>

#include "base/error.h"
#include "disasm/style.h"

namespace hotline::disasm {
namespace {

constexpr size_t kLongestX86 = 15;
constexpr size_t kAarch64Size = 4;
constexpr std::byte kWait{0x9b};
constexpr std::byte kFirstX87{0xd8};  // Of eight opcodes.

std::string triple_of(Architecture architecture) {
  if (architecture == Architecture::Aarch64) return "aarch64-linux-gnu";
  return architecture == Architecture::X86 ? "i686-linux-gnu" : "x86_64-linux-gnu";
}

const llvm::Target& find_target(const std::string& triple) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
  });
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) fail("cannot decode {}: {}", triple, problem);
  return *target;
}

// The x86 decoder knows every extension; the AArch64 one only those that it is given.
const char* features_of(Architecture architecture) {
  if (architecture != Architecture::Aarch64) return "";
  if (LLVM_VERSION_MAJOR >= 15) return "+all";
  return "+v9.3a,+crypto,+sha3,+sm4,+fullfp16,+fp16fml,+mte,+rand,+tme,+ls64,+sme,+f32mm,+f64mm,"
         "+sve2-aes,+sve2-bitperm,+sve2-sha3,+sve2-sm4,+spe";
}

bool is_x86_prefix(std::byte byte, Architecture architecture) {
  constexpr std::string_view kLegacy = "\xf0\xf2\xf3\x26\x2e\x36\x3e\x64\x65\x66\x67";
  const bool is_rex = architecture == Architecture::Amd64 && (byte >> 4) == std::byte{4};
  return is_rex || kLegacy.find(static_cast<char>(byte)) != std::string_view::npos;
}

}  // namespace

class Disassembler::Llvm {
 public:
  Llvm(Architecture architecture, Syntax syntax)
      : architecture_(architecture),
        syntax_(syntax),
        triple_(triple_of(architecture)),
        target_(find_target(triple_)),
        registers_(target_.createMCRegInfo(triple_)),
        assembly_(target_.createMCAsmInfo(*registers_, triple_, llvm::MCTargetOptions())),
        subtarget_(target_.createMCSubtargetInfo(triple_, "", features_of(architecture))),
        opcodes_(target_.createMCInstrInfo()),
        context_(llvm::Triple(triple_), assembly_.get(), registers_.get(), subtarget_.get()),
        decoder_(target_.createMCDisassembler(*subtarget_, context_)),
        analysis_(target_.createMCInstrAnalysis(opcodes_.get())),
        printer_(make_printer(is_x86() ? syntax : Syntax::Att)),
        intel_printer_(is_x86() ? make_printer(Syntax::Intel) : nullptr),
        has_size_letter_(opcodes_->getNumOpcodes()) {}

  // Leaves the instruction in inst_, and the text of any loose prefixes in `printed`.
  Instruction decode(Bytes bytes, ElfAddress address, llvm::raw_ostream* printed) {
    bytes = bytes.first(std::min(bytes.size(), is_x86() ? kLongestX86 : kAarch64Size));
    for (size_t used = 0; used < bytes.size();) {
      const Bytes rest = bytes.subspan(used);
      const llvm::ArrayRef<uint8_t> input(reinterpret_cast<const uint8_t*>(rest.data()),
                                          rest.size());
      uint64_t size = 0;
      inst_ = llvm::MCInst();
      const auto status =
          decoder_->getInstruction(inst_, size, input, address.value + used, llvm::nulls());
      if (status == llvm::MCDisassembler::Fail || size == 0) break;
      used += size;
      if (!is_prefix_alone(rest, size)) return classify(address, used);
      if (printed != nullptr) printer_->printInst(&inst_, 0, "", *subtarget_, *printed);
    }
    const auto size = static_cast<uint8_t>(is_x86() ? 1 : bytes.size());
    return {.address = address, .size = size, .flow = Flow::Invalid};
  }

  Described describe(Bytes bytes, ElfAddress address, TextBuffer& text) {
    printed_.clear();
    const Instruction instruction = decode(bytes, address, &stream_);
    if (instruction.flow == Flow::Invalid) {
      text.put("(bad)");
      return {instruction};
    }
    printer_->printInst(&inst_, address.value, "", *subtarget_, stream_);
    Words words({printed_.data(), printed_.size()});
    if (is_x86() && syntax_ == Syntax::Att && has_size_letter(words) && size_is_implied(words)) {
      words.mnemonic.remove_suffix(1);
    }
    put_words(text, words, instruction, architecture_);
    const auto data = analysis_->evaluateMemoryOperandAddress(inst_, subtarget_.get(),
                                                              address.value, instruction.size);
    return {instruction, data ? std::optional(ElfAddress{*data}) : std::nullopt};
  }

 private:
  bool is_x86() const { return architecture_ != Architecture::Aarch64; }

  // LLVM takes `lock` and some other prefixes for instructions of their own, and likewise the
  // `wait` with which x87 instructions such as `fstcw` begin.
  bool is_prefix_alone(Bytes bytes, size_t size) const {
    if (!is_x86()) return false;
    if (bytes[0] == kWait) return bytes.size() > 1 && (bytes[1] & ~std::byte{7}) == kFirstX87;
    return std::ranges::all_of(bytes.first(size),
                               [&](std::byte byte) { return is_x86_prefix(byte, architecture_); });
  }

  llvm::MCInstPrinter* make_printer(Syntax syntax) const {
    llvm::MCInstPrinter* printer = target_.createMCInstPrinter(
        llvm::Triple(triple_), syntax == Syntax::Intel ? 1 : 0, *assembly_, *opcodes_, *registers_);
    printer->setPrintImmHex(true);
    printer->setPrintBranchImmAsAddress(true);
    return printer;
  }

  // In the forms that assemblers pad with.
  bool is_nop() const {
    const std::string_view name = opcodes_->getName(inst_.getOpcode());
    return name.starts_with("NOOP") || (name == "HINT" && inst_.getOperand(0).getImm() == 0);
  }

  Instruction classify(ElfAddress address, size_t size) const {
    const llvm::MCInstrDesc& opcode = opcodes_->get(inst_.getOpcode());
    Instruction instruction{.address = address, .size = static_cast<uint8_t>(size)};
    if (opcode.isCall()) {
      instruction.flow = Flow::Call;
    } else if (opcode.isReturn()) {
      instruction.flow = Flow::Return;
    } else if (opcode.isBranch()) {
      instruction.flow =
          opcode.isBarrier() || opcode.isIndirectBranch() ? Flow::Jump : Flow::Branch;
    } else {
      instruction.is_nop = is_nop();
      return instruction;
    }
    if (uint64_t target = 0; analysis_->evaluateBranch(inst_, address.value, size, target)) {
      instruction.target = ElfAddress{target};
    }
    return instruction;
  }

  // Whether inst_'s AT&T mnemonic is Intel's and one more letter: true of `addl`, not of `setl`.
  bool has_size_letter(const Words& words) {
    std::optional<bool>& known = has_size_letter_[inst_.getOpcode()];
    if (!known) {
      std::string intel;
      llvm::raw_string_ostream stream(intel);
      intel_printer_->printInst(&inst_, 0, "", *subtarget_, stream);
      known = Words(stream.str()).mnemonic == words.mnemonic.substr(0, words.mnemonic.size() - 1);
    }
    return *known;
  }

  Architecture architecture_;
  Syntax syntax_;
  std::string triple_;
  const llvm::Target& target_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> assembly_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::unique_ptr<llvm::MCInstrInfo> opcodes_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> decoder_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  std::unique_ptr<llvm::MCInstPrinter> intel_printer_;
  std::vector<std::optional<bool>> has_size_letter_;  // By opcode.

  llvm::MCInst inst_;
  llvm::SmallString<128> printed_;
  llvm::raw_svector_ostream stream_{printed_};
};

Disassembler::Disassembler(Architecture architecture, Syntax syntax)
    : llvm_(std::make_unique<Llvm>(architecture, syntax)) {}

Disassembler::~Disassembler() = default;

Described Disassembler::describe_one(Bytes bytes, ElfAddress address, TextBuffer& text) {
  return llvm_->describe(bytes, address, text);
}

std::vector<Instruction> Disassembler::decode(Bytes bytes, ElfAddress address) {
  std::vector<Instruction> code;
  for (size_t used = 0; used < bytes.size(); used += code.back().size) {
    code.push_back(llvm_->decode(bytes.subspan(used), address + used, nullptr));
  }
  return code;
}

}  // namespace hotline::disasm
