// Fracture
// column: Fracture
// definition: A bone is broken, whether lately or long ago.
// denied_by: bone_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'fracture'})
RETURN f.id AS finding
