"""The built-in readers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "ami": ("ami:Ami", "The AMI Meeting Corpus in its NXT layout."),
    "icsi": ("icsi:Icsi", "The ICSI Meeting Corpus in its NXT layout."),
    "jsonl": ("jsonl:JsonLines", "segkit JSON Lines, read exactly as cut."),
    "qmsum": ("qmsum:Qmsum", "QMSum JSON."),
    "srt": ("subtitles:Srt", "SubRip subtitles."),
    "vtt": ("subtitles:WebVtt", "WebVTT, as Zoom, Teams, Webex, YouTube and Whisper write it."),
}
