"""The built-in readers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "ami": ("corpora.nxt.ami:Ami", "The AMI Meeting Corpus in its NXT layout."),
    "ass": ("subtitles.ass:Ass", "SubStation Alpha subtitles (.ass and .ssa)."),
    "assemblyai": ("json.named:AssemblyAi", "AssemblyAI's JSON."),
    "aws": ("json.named:AwsTranscribe", "Amazon Transcribe's JSON."),
    "choi": (
        "corpora.choi:Choi",
        "Choi's format: one sentence a line, with ========== between topics.",
    ),
    "csv": ("table.reader:Table", "CSV and TSV tables, and Audacity labels."),
    "ctm": ("asr.nist:Ctm", "NIST CTM files, which have one timed word on each row."),
    "deepgram": ("json.named:Deepgram", "Deepgram's JSON."),
    "icsi": ("corpora.nxt.icsi:Icsi", "The ICSI Meeting Corpus in its NXT layout."),
    "json-records": (
        "json.reader:JsonRecords",
        "Any JSON list of records with ordinary field names.",
    ),
    "json3": ("subtitles.youtube:Json3", "YouTube's json3 captions."),
    "jsonl": ("json.segkit_lines:JsonLines", "JSON Lines with one utterance on each line."),
    "meet": ("exports.meet:Meet", "Google Meet transcripts, as .docx, .txt or .md."),
    "otter": ("exports.products:Otter", "Otter transcripts, as text or .docx."),
    "podcast": ("json.named:Podcast", "Podcasting 2.0 transcripts in JSON."),
    "qmsum": ("corpora.qmsum:Qmsum", "The QMSum corpus in JSON."),
    "rev": ("json.named:Rev", "Rev AI's JSON."),
    "rev-text": ("exports.products:RevText", "Rev AI transcripts, as text."),
    "srt": ("subtitles.reader:Srt", "SubRip subtitles."),
    "srv3": ("subtitles.youtube:Srv3", "YouTube's XML captions, srv3 and srv1."),
    "stm": ("asr.nist:Stm", "NIST STM files, which have one timed turn on each row."),
    "teams": ("exports.teams:Teams", "Microsoft Teams transcripts, as .docx."),
    "text": ("freeform.reader:Text", "Typed transcripts and prose, as text, Markdown or .docx."),
    "ttml": ("subtitles.ttml:Ttml", "TTML and DFXP captions, as Apple Podcasts writes them."),
    "vtt": (
        "subtitles.reader:WebVtt",
        "WebVTT subtitles, as Zoom, Teams, Webex, YouTube and Whisper write them.",
    ),
    "whisper": ("json.named:Whisper", "The JSON of Whisper, WhisperX, OpenAI and Hugging Face."),
    "whisper-console": (
        "asr.whisper_console:Console",
        "The lines that Whisper and whisper.cpp print as they work.",
    ),
    "whisper-cpp": ("json.named:WhisperCpp", "whisper.cpp's JSON."),
    "zoom-captions": (
        "exports.products:ZoomCaptions",
        "The captions that Zoom saves during a meeting.",
    ),
}
