// What the page shares with the scanner and the report. The server writes it into index.html.

export const { LITTER, QUALITIES, ALWAYS_TOLD, TELLING_DIFFERENCE } = JSON.parse(
  document.querySelector("meta[name=constants]").content,
);
