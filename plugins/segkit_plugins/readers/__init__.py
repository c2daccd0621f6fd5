"""The built-in readers, as name: ("module:Class", summary)."""

COMPONENTS = {
    "ami": ("ami:Ami", "The AMI Meeting Corpus in its NXT layout."),
    "choi": ("choi:Choi", "A sentence a line, with ========== between topics."),
    "icsi": ("icsi:Icsi", "The ICSI Meeting Corpus in its NXT layout."),
    "jsonl": ("jsonl:JsonLines", "segkit JSON Lines, read exactly as cut."),
    "meet": ("meet:Meet", "Google Meet's .docx, .txt or .md, with or without Gemini's notes."),
    "otter": ("blocks:Otter", "Otter's text and Word exports."),
    "qmsum": ("qmsum:Qmsum", "QMSum JSON."),
    "rev-text": ("blocks:RevText", "Rev AI's text output."),
    "srt": ("subtitles:Srt", "SubRip subtitles."),
    "teams": ("teams:Teams", "Microsoft Teams' .docx, current and legacy."),
    "text": ("text:Text", "`Name: text` or prose, in text, Markdown or .docx."),
    "vtt": ("subtitles:WebVtt", "WebVTT, as Zoom, Teams, Webex, YouTube and Whisper write it."),
    "whisper-console": ("console:Console", "What Whisper and whisper.cpp print as they work."),
    "zoom-captions": ("blocks:ZoomCaptions", "The captions that Zoom saves during a meeting."),
}
