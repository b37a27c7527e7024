import { fromBase64, toBase64 } from './base64.ts';

const KEY = 'masterbrain';
const UNREADABLE_KEY = 'masterbrain-unreadable';
const VERSION = 1;

/** FNV-1a. The firmware takes a damaged EEPROM for a blank one in silence, and the player should be told. */
function checksum(text: string): number {
  return [...text].reduce(
    (hash, character) => Math.imul(hash ^ character.charCodeAt(0), 0x01000193) >>> 0,
    0x811c9dc5,
  );
}

function decode(stored: string): Uint8Array | undefined {
  try {
    const { version, eeprom, check } = JSON.parse(stored);
    return version === VERSION && check === checksum(eeprom) ? fromBase64(eeprom) : undefined;
  } catch {
    return undefined;
  }
}

/** The emulated board's EEPROM, in the browser's storage. The game goes on whatever happens here. */
export class EepromStorage {
  private refused = false;

  constructor(private readonly onProblem: (message: string) => void) {}

  load(): Uint8Array | undefined {
    return this.attempt(() => {
      const stored = localStorage.getItem(KEY);
      const eeprom = stored === null ? undefined : decode(stored);
      if (stored === null || eeprom) return eeprom;
      this.onProblem('Your saved game is damaged and could not be read, so this is a new one.');
      localStorage.setItem(UNREADABLE_KEY, stored);
      return undefined;
    });
  }

  save(image: Uint8Array): void {
    const eeprom = toBase64(image);
    this.attempt(() =>
      localStorage.setItem(KEY, JSON.stringify({ version: VERSION, eeprom, check: checksum(eeprom) })),
    );
  }

  /** Two tabs share one board, or each would overwrite the other's games. */
  onChangeInAnotherTab(listener: () => void): void {
    addEventListener('storage', ({ key }) => key === KEY && listener());
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch {
      if (!this.refused)
        this.onProblem('This browser will not store your games. You can play, but a reload starts afresh.');
      this.refused = true;
      return undefined;
    }
  }
}
