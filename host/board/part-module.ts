/** The import by which a file of parts gets `definePart`. Whoever runs the file supplies it. */
export const PARTS_API = 'masterbrain/parts';

interface Module {
  exports: { __esModule?: boolean; default?: unknown };
}

/** A file of parts and all that it imports, as CommonJS. */
export type PartModule = (module: Module, exports: unknown, require: (name: string) => unknown) => void;

/** Runs it. */
export function defaultExportOf(code: PartModule, require: (name: string) => unknown): unknown {
  const module: Module = { exports: {} };
  code(module, module.exports, require);
  const { exports } = module;
  return exports.__esModule || Object.keys(exports).length === 0 ? exports.default : exports;
}
