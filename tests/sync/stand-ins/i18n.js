export const t = (key) => key;
