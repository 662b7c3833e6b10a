// The films of this case and the next, in memory. films.py packs them.

const POLL_MILLISECONDS = 200;

class FilmStore {
  films = new Map(); // by id, a promise of the film, or of its error

  constructor(channel) {
    this.channel = channel;
  }

  /** Fetch these in order, and forget all others. */
  keep(ids) {
    for (const id of this.films.keys()) if (!ids.includes(id)) this.films.delete(id);
    for (const id of ids) if (!this.films.has(id)) this.films.set(id, this.fetch(id));
  }

  get(id) {
    return this.films.get(id);
  }

  async fetch(id) {
    do {
      const reply = await this.channel.send({ action: "film", film: id });
      if (reply.error) return { error: reply.error };
      if (reply.film) return unpack(reply.film, reply.pixels);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    } while (this.films.has(id));
    return { error: "This image is no longer part of the case." };
  }
}

const SMALLEST_SCALE_PIXELS = 1024;

/** The film with its `scales`: the whole image, and then copies that are each half as wide as the one before. */
async function unpack({ width, height, black, white }, packed) {
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const levels = new Uint16Array(await new Response(inflated).arrayBuffer());
  for (let i = 1; i < levels.length; i++) levels[i] += levels[i - 1];
  const scales = [{ width, height, levels }];
  while (Math.min(scales.at(-1).width, scales.at(-1).height) > SMALLEST_SCALE_PIXELS) scales.push(halved(scales.at(-1)));
  return { width, height, black, white, scales };
}

function halved(source) {
  const width = source.width >> 1;
  const height = source.height >> 1;
  const levels = new Uint16Array(width * height);
  const from = source.levels;
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const above = 2 * (row * source.width + column);
      const below = above + source.width;
      levels[row * width + column] = (from[above] + from[above + 1] + from[below] + from[below + 1]) >> 2;
    }
  }
  return { width, height, levels };
}
