# LLVM 14 or later. Pass -DLLVM_CONFIG=PATH to pick one.
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config llvm-config-14 REQUIRED)

function(ask_llvm result)
  execute_process(COMMAND ${LLVM_CONFIG} --link-static ${ARGN} OUTPUT_VARIABLE answer
                  COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${result} ${answer} PARENT_SCOPE)
endfunction()

# Only the decoders, and as archives: loading libLLVM.so takes longer than most commands run.
ask_llvm(llvm_headers --includedir)
ask_llvm(llvm_archives --libfiles
         x86disassembler x86desc aarch64disassembler aarch64desc)
# Of the libraries that all of LLVM needs, the decoders reach only this one, and only before 19.
ask_llvm(llvm_terminal --system-libs support)
list(FILTER llvm_terminal INCLUDE REGEX "tinfo|curses")

hotline_layer(disasm LEVEL 1 USES base LIBRARIES ${llvm_archives} ${llvm_terminal})
target_include_directories(hotline_disasm SYSTEM PRIVATE ${llvm_headers})

# LLVM's tables hold 90,000 pointers. Relocating them would cost every command 540 page faults.
target_link_options(hotline_disasm INTERFACE -no-pie)
