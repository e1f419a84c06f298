// Sorting and searching. Every page is complete without them.

for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.rows[0].cells];
  for (const header of headers.filter((cell) => !("unsorted" in cell.dataset))) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const order = header.getAttribute("aria-sort");
      const ascending = order ? order === "descending" : "lowFirst" in header.dataset;
      headers.forEach((cell) => cell.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sortRows(table.tBodies[0], header.cellIndex, ascending ? 1 : -1);
    });
  }
}

function sortRows(body, column, direction) {
  const key = ({ cells }) => cells[column].dataset.value ?? cells[column].textContent;
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (a === "" || b === "") return (a === "") - (b === ""); // blanks last, either way
    return direction * (isNaN(a - b) ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  });
  body.append(...rows);
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

document.querySelector(".search")?.addEventListener("input", ({ target }) => {
  const items = [...document.querySelectorAll(".sortable tbody tr, .day .game")];
  for (const item of items) {
    const names = [...item.querySelectorAll(".name, .who, td.text")];
    item.hidden = !names.some((name) => fold(name.textContent).includes(fold(target.value)));
  }
  for (const day of document.querySelectorAll(".day")) day.hidden = !day.querySelector(".game:not([hidden])");
  document.querySelector(".no-match").hidden = items.some((item) => !item.hidden);
});
