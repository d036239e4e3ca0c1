/* bridges.S: the interpreter's way in from C, and the switches between the C stack and the Java stack.
 * r15 is the Thread and r12 is heap_base on both sides. */
#include "interp/bridge_offsets.h"

    .intel_syntax noprefix
    .text

.macro routine name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 4
\name:
.endm

/* void interpreter_run(Thread *t). The C compiler does not save the pinned registers, nor does compiled code. */
routine interpreter_run
    .cfi_startproc
    .irp name, rbx, rbp, r12, r13, r14, r15
    push \name
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset \name, 0
    .endr
    push [rdi + THREAD_INTERPRETER_SP]
    .cfi_adjust_cfa_offset 8
    lea rax, [rsp - 8]
    mov [rdi + THREAD_INTERPRETER_SP], rax
    call interpreter_start
    pop [r15 + THREAD_INTERPRETER_SP]
    .cfi_adjust_cfa_offset -8
    .irp name, r15, r14, r13, r12, rbp, rbx
    pop \name
    .cfi_adjust_cfa_offset -8
    .cfi_restore \name
    .endr
    ret
    .cfi_endproc
    .size interpreter_run, . - interpreter_run

/* bridge_call(Frame *callee, const void *target, MetaAddress entry) */
routine bridge_call
    mov eax, edx
    lea rsp, [rdi + 8]
    call rsi
    .globl bridge_return
    .hidden bridge_return
bridge_return:
    mov rdi, [rsp]
    lea rdi, [rsp + rdi - 8]
    mov rsi, rax
    mov rsp, [r15 + THREAD_INTERPRETER_SP]
    jmp bridge_return_value
    .size bridge_call, . - bridge_call

routine interpret_stub
    mov rdi, rsp
    mov esi, eax
    mov rsp, [r15 + THREAD_INTERPRETER_SP]
    jmp bridge_interpret
    .size interpret_stub, . - interpret_stub

/* bridge_exit(Frame *bridge, Slot result) */
routine bridge_exit
    mov rax, rsi
    mov rsp, rdi
    ret
    .size bridge_exit, . - bridge_exit

/* Calls `move` with each register that compiled code allocates, and its number. */
.macro each_register move, move_xmm
    .set number, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14
    .if number != 4 && number != 12
    \move \name, number
    .endif
    .set number, number + 1
    .endr
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \move_xmm xmm\index, (16+\index)
    .endr
.endm
.macro save name, number
    mov [rsp + 8 * \number], \name
.endm
.macro save_xmm name, number
    movq [rsp + 8 * \number], \name
.endm
.macro restore name, number
    mov \name, [rsp + 8 * \number]
.endm
.macro restore_xmm name, number
    movq \name, [rsp + 8 * \number]
.endm

routine site_stub
    sub rsp, SAVED_REGISTER_BYTES
    each_register save, save_xmm
    mov rbx, rsp
    mov rsp, [r15 + THREAD_INTERPRETER_SP]
    mov rdi, r15
    lea rsi, [rbx + SAVED_REGISTER_BYTES]
    push rax
    call compiled_site_run
    pop rcx
    test al, al
    jz bridge_resume
    mov rsp, rbx
    each_register restore, restore_xmm
    add rsp, SAVED_REGISTER_BYTES
    add qword ptr [rsp], 4
    ret
    .globl site_stub_end
    .hidden site_stub_end
site_stub_end:
    .size site_stub, . - site_stub

    .section .note.GNU-stack, "", @progbits
