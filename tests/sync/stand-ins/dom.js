export function toast() {}
