"""Print each form field of a PDF with its value."""
import sys

from pypdf import PdfReader

for name, field in (PdfReader(sys.argv[1]).get_fields() or {}).items():
    print(name, field.get("/V", "(empty)"))
