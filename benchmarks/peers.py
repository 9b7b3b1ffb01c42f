"""The peers, run in their own environment (peers.txt). Each prints one line of JSON.

peers.py recipe FOLDER OLLAMA_URL    the usual LangChain recipe: pypdf, 1000/200 chunks, Ollama, FAISS
peers.py embed TEXTS.json            sentence-transformers on these texts
"""

import json
import sys
import time
from pathlib import Path


def recipe(folder: str, url: str) -> dict[str, float]:
    from langchain_community.document_loaders import PyPDFLoader
    from langchain_community.vectorstores import FAISS
    from langchain_ollama import OllamaEmbeddings
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    started = time.monotonic()
    pages = [page for path in sorted(Path(folder).glob("*.pdf")) for page in PyPDFLoader(str(path)).load()]
    chunks = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200).split_documents(pages)
    FAISS.from_documents(chunks, OllamaEmbeddings(model="all-minilm", base_url=url))
    return {"seconds": time.monotonic() - started}


def embed(file: str) -> dict[str, float]:
    from sentence_transformers import SentenceTransformer

    model, texts = (
        SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"),
        json.loads(Path(file).read_bytes()),
    )
    model.encode(texts[:8])
    started = time.monotonic()
    model.encode(texts)
    return {"seconds": time.monotonic() - started}


if __name__ == "__main__":
    print(json.dumps(recipe(*sys.argv[2:]) if sys.argv[1] == "recipe" else embed(sys.argv[2])))
