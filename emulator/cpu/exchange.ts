/**
 * A peripheral that swaps bytes, as an SPI master does. A write to its data register sends one. A fixed time later a
 * flag rises in its status register, and the data register holds the reply. Reading that flag, and then accessing the
 * data register, lowers it. While nobody hears the bytes, an engine may do all that by itself, and afterwards repeat
 * just the last two for the peripheral.
 */
export interface Exchange {
  readonly dataAddress: number;
  readonly statusAddress: number;
  readonly flagMask: number;
  /**
   * What a byte takes that is written now. It is 0 unless nobody would hear that byte or its flag, and the write
   * would leave no flag set. It and `reply` hold until an alarm, or a call of any peripheral.
   */
  readonly unheardCycles: number;
  readonly reply: number;
}
