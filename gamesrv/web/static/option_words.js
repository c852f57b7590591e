// The page's words for a game's options, and for what is wrong with the value of one.

/** An option's name as a label: "think_time" becomes "Think time". */
export function optionLabel(name) {
  const words = name.replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1);
}

const NUMBERS = { integer: "a whole number", number: "a number" };
const BOUNDS = {
  minimum: "at least",
  exclusiveMinimum: "above",
  maximum: "at most",
  exclusiveMaximum: "below",
  multipleOf: "a multiple of",
};

/** What a JSON Schema takes, as in "a number that is above 0". It is "" if that is hard to say. */
function valuesOf(schema) {
  if (schema.enum)
    return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(schema.enum.map(String));
  if (schema.type === "boolean") return "true or false";
  const number = NUMBERS[schema.type];
  if (!number) return "";
  const bounds = Object.entries(BOUNDS)
    .filter(([key]) => key in schema)
    .map(([key, words]) => `${words} ${schema[key]}`);
  return bounds.length ? `${number} that is ${bounds.join(" and ")}` : number;
}

/** Words the fields of the error `invalid_option`. A `reason` is the game's own text. */
export function invalidOption({ option, schema, reason }) {
  if (reason) return reason;
  if (!option) return "The game does not take those options.";
  const values = valuesOf(schema);
  const label = optionLabel(option);
  return values ? `${label} must be ${values}.` : `${label} cannot have that value.`;
}
