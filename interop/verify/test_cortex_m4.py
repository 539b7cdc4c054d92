"""The C header gives the engine's own actions on a Cortex-M4, which QEMU emulates."""

import pytest
from episodes import C_FOLDER, EXPERIMENTS, Episode

# The program prints through semihosting, for which `rdimon` is the C library's layer.
COMPILER = """arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
    --specs=rdimon.specs -Wl,--section-start=.vectors=0""".split()
QEMU = "qemu-system-arm -machine mps2-an386 -display none -semihosting -kernel".split()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_header_plays_the_engines_episode(rollick, name):
    Episode.trained(rollick, EXPERIMENTS[name]).check_c([*COMPILER, C_FOLDER / "cortex_m4.c"], QEMU)
