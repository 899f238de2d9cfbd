for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement, table = heading.closest("table"), body = table.tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const order = (a, b) => !a - !b || sign * (isNaN(a - b) ? a.localeCompare(b) : a - b);
    for (const row of [...body.rows].sort((a, b) => order(text(a), text(b)))) body.append(row);
  });
}
