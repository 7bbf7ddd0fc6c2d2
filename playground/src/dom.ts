// Making and finding elements. Text only ever becomes a text node, and a picture only ever an image.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return found;
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

export function row(...children: (Node | string)[]): HTMLElement {
  return element("div", { className: "row" }, ...children);
}

/** It can be scrolled by keyboard. */
export function preformatted(label: string, text = ""): HTMLElement {
  return element("pre", { tabIndex: 0, ariaLabel: label }, text);
}

export function save(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** An SVG picture, and its buttons. As an image it can run no script and load nothing. */
export class Picture {
  readonly image = element("img", { className: "picture", draggable: false });
  private readonly zoomer = button("Actual size", () => {
    this.zoomer.ariaPressed = String(this.image.classList.toggle("actual"));
  });
  readonly buttons = [button("Save SVG", () => save("puz.svg", "image/svg+xml", this.svg)), this.zoomer];
  private svg = "";

  show(svg: string, description: string): this {
    this.svg = svg;
    Object.assign(this.image, { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: description });
    return this;
  }
}
