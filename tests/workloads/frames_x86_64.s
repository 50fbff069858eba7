# Functions whose frames a test lays out by hand. Labels mark where a sample or a return lands.
    .macro end name
    .type \name, @function; .size \name, . - \name
    .endm

    .text
    .globl _start
_start:
    .cfi_startproc
    .cfi_undefined rip
    call outer
in_start:
    .fill 128, 1, 0x90
    .cfi_endproc
    end _start

outer:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    call saver
in_outer:
    nop
    .cfi_endproc
    end outer

# Like the dynamic loader's resolver, it keeps its frame's place in a register that callees save.
by_rbx:
    .cfi_startproc
    .cfi_def_cfa rbx, 32
    call saver
in_by_rbx:
    nop
    .cfi_endproc
    end by_rbx

saver:
    .cfi_startproc
    push %rbx
    .cfi_def_cfa_offset 16
    .cfi_offset rbx, -16
    push %rbp
    .cfi_def_cfa_offset 24
    .cfi_offset rbp, -24
in_saver:
    pop %rbp
    .cfi_def_cfa_offset 16
in_epilogue:
    pop %rbx
    ret
    .cfi_endproc
    end saver

without_rules:
    push %rbx
in_without_rules:
    ret
    end without_rules
