/**
 * The 16 tables by which the program works out CRC-32 checksums. They are a hundredth of the first load and do not
 * compress, so the published program has zeros in their place, and the page works them out again.
 */
export function crcTable(): Uint8Array {
  const table = new DataView(new ArrayBuffer(16 * 256 * 4));
  for (let entry = 0; entry < 16 * 256; entry++) {
    // Each table takes the one before it through a further byte of zeros.
    let crc = entry < 256 ? entry : table.getUint32(4 * (entry - 256), true);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    table.setUint32(4 * entry, crc, true);
  }
  return new Uint8Array(table.buffer);
}
