import { execFileSync } from "node:child_process";

import { PYTHON } from "./harness.js";

const SCRIPT = `
import io, sys, xlsxwriter
file = io.BytesIO()
with xlsxwriter.Workbook(file) as book:
    book.add_worksheet("Notes").write_row(0, 0, ["Note", "Read me first"])
    sheet = book.add_worksheet("Members")
    sheet.write_row(0, 0, ["id", "name", "email"])
    for row in (1, 2):
        sheet.write_row(row, 0, [row, "Marieke Vandenberghe", "marieke@example.org"])
sys.stdout.buffer.write(file.getvalue())
`;

/** A workbook to upload, whose table is on its second sheet. */
export const twoSheets = () => ({
  name: "members.xlsx",
  mimeType: "application/octet-stream",
  buffer: execFileSync(PYTHON, ["-c", SCRIPT]),
});
