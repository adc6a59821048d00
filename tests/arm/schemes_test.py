"""ML-KEM-768 and ML-DSA-65 run whole, with no heap, and give the published bytes."""

import os
import unittest
from pathlib import Path

import built
from arm_model.emulator import Emulator
from arm_model.program import Program


def records(name: str) -> list[dict[str, bytes]]:
    folder = Path(os.environ["POLYMUL_VECTORS"], name[:6])
    lines = [line for line in (folder / f"{name}.txt").read_text().splitlines() if not line.startswith("#")]
    blocks = [block.strip().splitlines() for block in "\n".join(lines).split("\n\n") if block.strip()]
    assert blocks, name
    fields = [[line.partition("=")[::2] for line in block] for block in blocks]
    return [{k.strip(): bytes.fromhex(v) for k, v in record if k.strip() != "count"} for record in fields]


def loaded(program: Program, **values: bytes) -> Emulator:
    emulator = Emulator(program)
    for name, value in values.items():
        emulator.write(name, value)
        if name in ("message", "context"):
            emulator.write(f"{name}_bytes", len(value).to_bytes(4, "little"))
    return emulator


KEM, DSA = built.benchmark("whole_mlkem768"), built.benchmark("whole_mldsa65")


@unittest.skipUnless(os.environ.get("POLYMUL_VECTORS"), "POLYMUL_VECTORS does not name the vectors' folder")
class PublishedBytes(unittest.TestCase):
    def expect(self, emulator: Emulator, step: str, **values: bytes) -> None:
        self.assertTrue(emulator.call(step))
        for name, value in values.items():
            self.assertEqual(emulator.read(name, len(value)), value, name)

    def test_ml_kem(self) -> None:
        for r in records("ml-kem-768-keygen"):
            self.expect(
                loaded(KEM, coins=r["d"] + r["z"]), "generate", public_key=r["ek"], secret_key=r["dk"]
            )
        for r in records("ml-kem-768-encaps"):
            self.expect(
                loaded(KEM, coins=r["m"], public_key=r["ek"]), "send_one", sent=r["c"], shared_secret=r["k"]
            )
        for r in records("ml-kem-768-decaps"):
            self.expect(loaded(KEM, secret_key=r["dk"], sent=r["c"]), "receive_one", shared_secret=r["k"])

    def test_ml_dsa(self) -> None:
        for r in records("ml-dsa-65-keygen"):
            self.expect(loaded(DSA, coins=r["seed"]), "generate", public_key=r["pk"], secret_key=r["sk"])
        for r in records("ml-dsa-65-sign-pure"):
            emulator = loaded(
                DSA, coins=r["rnd"], secret_key=r["sk"], message=r["message"], context=r["context"]
            )
            self.expect(emulator, "send_one", sent=r["signature"])
        for r in records("ml-dsa-65-verify-pure"):
            emulator = loaded(
                DSA, public_key=r["pk"], sent=r["signature"], message=r["message"], context=r["context"]
            )
            self.assertEqual(emulator.call("receive_one"), r["valid"][0])


class WithoutVectors(unittest.TestCase):
    def after_sending(self, program: Program) -> Emulator:
        emulator = Emulator(program)
        emulator.call("set_up")
        self.assertTrue(emulator.call("generate") and emulator.call("send_one"))
        return emulator

    def test_both_sides_get_one_secret(self) -> None:
        emulator = self.after_sending(KEM)
        secret = emulator.read("shared_secret", 32)
        emulator.write("shared_secret", bytes(32))
        self.assertTrue(emulator.call("receive_one"))
        self.assertEqual(emulator.read("shared_secret", 32), secret)

    def test_a_signature_verifies_for_its_message_alone(self) -> None:
        emulator = self.after_sending(DSA)
        self.assertTrue(emulator.call("receive_one"))
        emulator.write("message", b"\xff")
        self.assertFalse(emulator.call("receive_one"))

    @unittest.skipIf(built.PROCESSOR == "a72", "glibc's start files bring their own")
    def test_there_is_no_heap(self) -> None:
        for program in KEM, DSA:
            self.assertEqual(
                [f.name for f in program.functions if "alloc" in f.name or "operator new" in f.name], []
            )
