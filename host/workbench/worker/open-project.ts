import { catalogue, type PartDefinition, wiringOf } from '../../../emulator/circuits.ts';
import type { DebugInfo } from '../../board/debug-info.ts';
import type { LoadedDiagram } from '../../board/diagram.ts';
import type { Firmware } from '../../board/firmware.ts';
import type { PackedCircuit, PackedFirmware, Project } from '../project.ts';

/** A project as the emulator takes it. */
export interface OpenProject {
  firmware: Firmware;
  diagram: LoadedDiagram | undefined;
  clockHz: number | undefined;
}

const bytesOf = (hex: string): Uint8Array =>
  Uint8Array.from(hex.match(/../g) ?? [], (digits) => Number.parseInt(digits, 16));

export function openProject({ firmware, circuit, clockHz }: Project): OpenProject {
  return { firmware: openFirmware(firmware), diagram: circuit && openCircuit(circuit), clockHz };
}

function openFirmware({ name, flash, eeprom, landmarks, debug, warnings }: PackedFirmware): Firmware {
  return {
    name,
    flash: bytesOf(flash),
    startAddress: 0,
    eeprom: eeprom === undefined ? undefined : bytesOf(eeprom),
    landmarks,
    debugInfo: debug && openDebugInfo(debug),
    warnings,
  };
}

function openDebugInfo({ runs, variables }: NonNullable<PackedFirmware['debug']>): DebugInfo {
  return {
    placesAt: (address) => runs.findLast(({ start }) => start <= address)?.places ?? [],
    spans: () => [],
    variables: () => variables,
    sourceLine: () => undefined,
    shortPath: (file) => file,
  };
}

function openCircuit(circuit: PackedCircuit): LoadedDiagram {
  const { boardId, boardKind, clockHz, newline, connections, warnings } = circuit;
  const definitions = catalogue((globalThis as { ownParts?: PartDefinition[] }).ownParts ?? []);
  const parts = circuit.parts.flatMap(({ id, type, attributes }) => {
    const definition = definitions.get(type);
    return definition && id !== boardId ? { id, attributes, definition } : [];
  });
  return {
    path: 'diagram.json',
    boardId,
    boardKind,
    clockHz,
    newline,
    wiring: wiringOf({ boardId, parts, wires: connections }),
    fingerprint: '',
    layout: () => circuit,
    unknownParts: new Map(
      circuit.parts.flatMap(({ id, type, isSimulated }) => (isSimulated ? [] : [[id, type]])),
    ),
    warnings,
  };
}
