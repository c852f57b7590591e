// The images of a picture, which are loaded when they are first wanted.

/** A field may name any number of files, and only so many are kept. */
const MOST_IMAGES = 1024;

export class Images {
  #asset;
  #loaded;
  #byPath = new Map();

  /** `asset(path)` gives a file's address, and `loaded` is called as each image arrives. */
  constructor(asset, loaded = () => {}) {
    this.#asset = asset;
    this.#loaded = loaded;
  }

  /** The image at this path, or null while it loads or if it cannot. */
  get(path) {
    if (!this.#byPath.has(path)) this.#load(path);
    return this.#byPath.get(path);
  }

  #load(path) {
    if (this.#byPath.size >= MOST_IMAGES) this.#byPath.delete(this.#byPath.keys().next().value);
    this.#byPath.set(path, null);
    const image = new Image();
    image.onload = () => {
      this.#byPath.set(path, image);
      this.#loaded();
    };
    image.src = this.#asset(path);
  }
}
