// Functions whose frames a test lays out by hand. Labels mark where a sample or a return lands.
    .text
    .globl _start
_start:
    .cfi_startproc
    .cfi_undefined x30
    bl outer
in_start:
    .fill 32, 4, 0
    .cfi_endproc
    .type _start, %function; .size _start, . - _start

// It signs its return address, and keeps its frame record at the bottom of 48 bytes, as gcc does.
outer:
    .cfi_startproc
    hint 25
    .cfi_negate_ra_state
    stp x29, x30, [sp, #-48]!
    .cfi_def_cfa_offset 48
    .cfi_offset x29, -48
    .cfi_offset x30, -40
    mov x29, sp
    bl leaf
in_outer:
    nop
    .cfi_endproc
    .type outer, %function; .size outer, . - outer

leaf:
    .cfi_startproc
    nop
in_leaf:
    ret
    .cfi_endproc
    .type leaf, %function; .size leaf, . - leaf

    nop
restorer:
    mov x8, #139
    svc #0
    .type restorer, %function; .size restorer, . - restorer
