// Opens a file in speedscope, and prints the cells of its table of functions as JSON.
// Arguments: speedscope's index.html, and the file.

import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser";

async function main([index, file]: string[]): Promise<void> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(index).href);
    await page.setInputFiles("input[type=file]", file);
    await page.getByText("Sandwich").click();
    await page.getByText("Symbol Name").waitFor();
    await page.locator("tr td").first().waitFor();
    const rows = await page
      .locator("tr:has(td)")
      .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
    console.log(JSON.stringify(rows));
  } finally {
    await browser.close();
  }
}

void main(process.argv.slice(2));
