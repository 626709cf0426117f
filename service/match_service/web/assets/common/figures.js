// Numbers with a true minus sign.

/** @param {number | string} number */
export const figure = (number) => String(number).replace("-", "−");

/** @param {number} number */
export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
}
