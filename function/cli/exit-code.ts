export const exitCode = {
  success: 0,
  expectationFailed: 1,
  badInput: 2,
  cannotFinish: 3,
  editPauses: 4,
  editStalls: 5,
} as const;
