/* Starts a Cortex-M4, and hands over to the C library, which calls `main`. */

#include <stdint.h>

#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xE000ED88u)
#define FULL_ACCESS_TO_FPU (0xFu << 20)
/* The end of the RAM that the board `mps2-an386` has at address 0. */
#define STACK_TOP 0x400000u

extern void _start(void);

static void reset(void) {
    COPROCESSOR_ACCESS |= FULL_ACCESS_TO_FPU;
    __asm__ volatile("dsb\nisb");
    _start();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors = {STACK_TOP, reset};
