"""Small PDFs, written by hand in the fonts that every reader has."""

FONTS = ("Courier", "Courier-Bold")


def lines(texts, x=50, y=100, size=10, bold=False, step=None):
    """Lines one under another, from `y` points below the top. A leading space indents."""
    step = step or 1.2 * size
    return [
        (text.lstrip(), x + 2 * size * text.startswith(" "), y + number * step, size, bold)
        for number, text in enumerate(texts)
    ]


def pdf(*pages, title="", trailer="", fonts=FONTS, rotate=0):
    """Each page is a list of `lines`, drawn in that order."""
    resources = "".join(
        f"/F{number}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for number, name in enumerate(fonts)
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<</Title({title})>>",
    ]
    for page in pages:
        drawn = "\n".join(
            f"BT /F{bold:d} {size} Tf {x} {800 - y} Td <{text.encode('cp1252').hex()}> Tj ET"
            for text, x, y, size, bold in page
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{resources}>>>>"
            f"/Rotate {rotate}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
        ]
    data, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R{trailer}>>"
    return f"{data}{table}{end}\nstartxref\n{len(data)}\n%%EOF\n".encode()
