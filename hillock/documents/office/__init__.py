"""The formats that are archives of XML: Word, Excel, PowerPoint, OpenDocument and EPUB."""
