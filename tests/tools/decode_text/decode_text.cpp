// usage: decode_text ELF_FILE [intel]
// Prints each instruction of the .text section: its address, its flow and its text, between tabs.
#include <array>

#include "base/error.h"
#include "base/output.h"
#include "binary/elf_file.h"
#include "disasm/disassembler.h"

namespace {

using namespace hotline;

void decode_text(const std::string& path, disasm::Syntax syntax) {
  constexpr std::array kFlows{"next", "branch", "jump", "call", "return", "invalid"};
  const auto file = binary::ElfFile::open(path);
  const binary::Section* const section = file->section(".text");
  if (section == nullptr) fail("{} has no .text", path);
  const Bytes bytes = file->contents(*section);
  disasm::Disassembler disassembler(file->architecture(), syntax);
  Output out = Output::standard();
  TextBuffer text;
  for (size_t used = 0; used < bytes.size(); text.clear()) {
    const disasm::Instruction instruction =
        disassembler.describe_one(bytes.subspan(used), section->address + used, text).instruction;
    out.format("{:x}\t{}\t{}\n", instruction.address.value,
               kFlows[static_cast<size_t>(instruction.flow)], text.view());
    used += instruction.size;
  }
  out.finish();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) fail_usage("usage: decode_text ELF_FILE [intel]");
    decode_text(argv[1], argc > 2 ? disasm::Syntax::Intel : disasm::Syntax::Att);
    return 0;
  } catch (const Error& error) {
    tell_user(error.what());
    return 1;
  }
}
