/** A stand-in for a browser's SerialPort, over a serialport binding. It starts with a framing error, as a reset can. */
export function browserPort(binding) {
  let device: Awaited<ReturnType<typeof binding.open>>;
  const streamOf = (read) =>
    new ReadableStream(
      { pull: async (controller) => controller.enqueue(await read()) },
      { highWaterMark: 0 },
    );
  async function readDevice() {
    const buffer = Buffer.alloc(255);
    const { bytesRead } = await device.read(buffer).catch(() => {
      port.readable = null;
      throw new DOMException('The device has been lost.', 'NetworkError');
    });
    return new Uint8Array(buffer.subarray(0, bytesRead));
  }
  const port = {
    readable: null,
    writable: null,
    async open(options) {
      device = await binding.open(options);
      port.writable = new WritableStream({ write: (bytes) => device.write(bytes) });
      port.readable = streamOf(() => {
        port.readable = streamOf(readDevice);
        throw new DOMException('A framing error.', 'FramingError');
      });
    },
    setSignals: ({ dataTerminalReady, requestToSend }) =>
      device.set({ dtr: dataTerminalReady, rts: requestToSend }),
    async close() {
      if (port.readable?.locked || port.writable.locked) throw new TypeError('The streams are locked.');
      await device.close();
    },
  };
  return port;
}
