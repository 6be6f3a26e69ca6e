"use strict";
// The page's data, and the DOM helpers that the other scripts use.

const getElement = (id) => document.getElementById(id);
const explanation = JSON.parse(getElement("explanation-data").textContent);
const ACTION_LISTEN = "action_listen";
// Between the words of a snake_case or CamelCase identifier, or of a path.
const WORD_BOUNDARY = /(?<=[_+/.])(?=\w)|(?<=\w)(?=[A-Z][a-z])/;

// A string child becomes a text node, so user input is never parsed as HTML.
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Return `child` as a list of nodes in which a long identifier can wrap between its words.
function insertWordBreaks(child) {
  if (typeof child !== "string") return [child];
  return child
    .split(WORD_BOUNDARY)
    .flatMap((word, index) => (index ? [document.createElement("wbr"), word] : [word]));
}

function createElement(tag, attributes, ...children) {
  return populateElement(document.createElement(tag), attributes, children.flatMap(insertWordBreaks));
}

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS(getElement("map").namespaceURI, tag);
  return populateElement(element, attributes, children);
}
