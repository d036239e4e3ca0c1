/* page_assets.S: the files of page/, as strings for page.c. The scripts share one scope, in this order. */
.macro string name, files:vararg
    .globl \name
\name:
    .irp file, \files
    .incbin "tools/lab/page/\file"
    .endr
    .byte 0
.endm

    .section .rodata
    string page_template, page.html
    string page_style, page.css
    string page_script, text.js, elements.js, charts.js, run.js, sweep.js, main.js

    .section .note.GNU-stack, "", @progbits
