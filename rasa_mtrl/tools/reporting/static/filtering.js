"use strict";

// Return a predicate that tests whether a lower-case text contains every word of `query`.
function createMatcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

// Hide the rows of the filterable list that do not match its menus and its search box.
function initializeFilters() {
  const section = document.getElementById("filterable-list");
  const menus = [...section.querySelectorAll("nav select")];
  const rows = [...section.querySelectorAll(`[data-${menus[0].id}]`)];
  const rowTexts = rows.map((row) =>
    [...row.children].map((child) => child.textContent).join(" ").toLowerCase(),
  );

  function applyFilters() {
    const matchesQuery = createMatcher(document.getElementById("search").value);
    rows.forEach((row, index) => {
      const matchesMenus = menus.every((menu) => !menu.value || row.dataset[menu.id] === menu.value);
      row.hidden = !(matchesMenus && matchesQuery(rowTexts[index]));
    });
    const visibleCount = rows.filter((row) => !row.hidden).length;
    document.getElementById("match-count").textContent = `${visibleCount} shown.`;
  }

  section.addEventListener("input", applyFilters);
  // After a reload the browser restores the values of the controls without an input event.
  addEventListener("pageshow", applyFilters);
  applyFilters();
}
