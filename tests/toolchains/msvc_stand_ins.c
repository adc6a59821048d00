// What any program for Microsoft's ABI takes from Microsoft's C library, in terms of MinGW's.
__asm__(
    ".globl __chkstk, _fltused\n"
    "__chkstk: jmp ___chkstk_ms\n"
    "_fltused: .long 0\n");
