/** The wire to the chip's UART. It outlives resets, and holds input until the firmware listens. */
export class SerialLine {
  /** Called with each byte from the chip, as its stop bit ends. */
  onByte: (byte: number) => void = () => {};

  private buffer = new Uint8Array(256);
  private start = 0;
  private end = 0;

  /** How many bytes the chip has yet to receive. */
  get waiting(): number {
    return this.end - this.start;
  }

  put(bytes: Uint8Array): void {
    if (this.end + bytes.length > this.buffer.length) this.makeRoom(bytes.length);
    this.buffer.set(bytes, this.end);
    this.end += bytes.length;
  }

  take(): number {
    return this.waiting > 0 ? this.buffer[this.start++] : 0;
  }

  clear(): void {
    this.start = this.end;
  }

  private makeRoom(extra: number): void {
    const kept = this.buffer.subarray(this.start, this.end);
    const wanted = 2 * (kept.length + extra);
    if (wanted > this.buffer.length) this.buffer = new Uint8Array(wanted);
    this.buffer.set(kept);
    this.start = 0;
    this.end = kept.length;
  }
}
