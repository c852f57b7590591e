// Synthesised notes, recorded sounds, and the mute button.

import { lasting } from "./saved.js";

const recordings = new Map();
let audio = null;
let isMuted = Boolean(lasting.get("muted"));

export function tone({
  pitch,
  to = pitch,
  seconds = 0.1,
  delay = 0,
  wave = "triangle",
  volume = 1,
}) {
  if (isMuted || audio?.state !== "running") return;
  const start = audio.currentTime + delay;
  const end = audio.currentTime + delay + seconds;
  const source = new OscillatorNode(audio, { type: wave });
  const gain = new GainNode(audio);
  source.frequency.setValueAtTime(pitch, start).exponentialRampToValueAtTime(to, end);
  gain.gain.setValueAtTime(0.15 * volume, start).exponentialRampToValueAtTime(0.001, end);
  source.connect(gain).connect(audio.destination);
  source.start(start);
  source.stop(end);
}

async function decode(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return audio.decodeAudioData(await response.arrayBuffer());
}

export async function playRecording(url, volume = 1) {
  if (isMuted || audio?.state !== "running") return;
  if (!recordings.has(url)) recordings.set(url, decode(url));
  const buffer = await recordings.get(url).catch((error) => {
    recordings.delete(url);
    throw error;
  });
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: volume })).connect(audio.destination);
  source.start();
}

export function tune(...pitches) {
  pitches.forEach((pitch, index) => tone({ pitch, delay: index * 0.11, seconds: 0.25 }));
}

export function offerMute(toggle) {
  function show() {
    toggle.textContent = isMuted ? "🔇" : "🔊";
    toggle.setAttribute("aria-pressed", isMuted);
  }
  toggle.onclick = () => {
    isMuted = !isMuted;
    lasting.set("muted", isMuted);
    show();
  };
  show();
}

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

// Browsers allow sound only after a gesture.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, wakeAudio, { capture: true });
}
